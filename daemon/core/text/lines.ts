/** The text as Obsidian reads it: no byte-order mark, and `\n` for every kind of line end. */
export function cleanText(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

/** Lines with their own ends, so that joining them gives the text back exactly. */
export function linesWithEnds(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

/** The byte-order mark to put back after editing, if the text has one. */
export function markOf(text: string): string {
  return text.startsWith("\uFEFF") ? "\uFEFF" : "";
}

/** The line end to use when adding to this text. */
export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}
