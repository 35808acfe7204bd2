/** Marks that could format, link, tag, hide or run something. Others are left alone, so that the source stays legible. */
const MARK = /[\\`*[<$~|^]|\b_+|_+\b|%{2,}|={2,}|#(?=\S)|&(?=#?\w+;)/g;
const LINE_OPENING = /^(?:(\d+)([.)])(?= |$)|[-+>=#])/gm;

/** Writes plain text as Markdown that shows the same characters. */
export function asMarkdown(text: string): string {
  return (
    text
      // An indented line would become code.
      .replace(/^[ \t]+/gm, "")
      .replace(MARK, (marks) => marks.replace(/./g, "\\$&"))
      .replace(LINE_OPENING, (mark, digits?: string, stop?: string) => (digits ? `${digits}\\${stop}` : `\\${mark}`))
      // Templater finds its tag even behind a backslash.
      .replaceAll("<%", "<\\%")
  );
}
