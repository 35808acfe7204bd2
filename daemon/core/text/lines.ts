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

/** Puts `added`, written with `\n`, in the place of some lines, counted from 0. It takes the text's own line ends. */
export function spliceLines(text: string, start: number, end: number, added: string): string {
  const lines = linesWithEnds(text);
  const before = lines.slice(0, start).join("");
  const closed = /[^\r\n]$/.test(before) ? `\n${added}` : added;
  return before + closed.replaceAll("\n", lineEndOf(text)) + lines.slice(end).join("");
}
