import { Overlay } from "../../core/changes/overlay.js";
import { citesOutside } from "../../core/memory/understanding.js";
import { readCanvas } from "../../core/notes/canvas.js";
import { isUntrusted, readProperties } from "../../core/notes/properties.js";
import type { PrivacyPolicy } from "../../core/privacy/policy.js";
import { redact, redactKeepingLines } from "../../core/safety/secrets.js";
import { cleanText } from "../../core/text/lines.js";
import { isCanvasPath, isPdfPath } from "../../core/vault/paths.js";
import type { NoteIndex } from "../../kernel/ports/note-index.js";

const HIGHLIGHT = /^>.* \^h-[a-z0-9]{10}$/m;

interface Located {
  path: string;
  startLine: number;
  endLine: number;
  text: string;
}

/**
 * Redacts a passage for an agent or a model, and names the agent that wrote it, if any. A private one gives nothing. So
 * does one from a PDF if no `index` is given, because only the index can tell that the PDF still says it.
 */
export async function shownPassage(
  overlay: Overlay,
  policy: PrivacyPolicy,
  { path, startLine, endLine, text }: Located,
  index?: Pick<NoteIndex, "isUnchanged">,
) {
  if (isPdfPath(path)) {
    if (!(await index?.isUnchanged(path)) || policy.isPrivate(path)) return undefined;
    const safe = redact(policy.mask(text, path));
    return { text: safe, agent: undefined, isUntrusted: true, hasHighlight: false, showsHeadings: false };
  }
  const note = cleanText((await overlay.readable(path)) ?? "");
  // The index may be behind the file, and words that the user has just removed must not go out.
  const current = isCanvasPath(path) ? readCanvas(note).cuts.map((cut) => cut.text) : [note];
  if (!current.some((each) => each.includes(text))) return undefined;
  const shown = policy.shown(path, note);
  if (shown === undefined) return undefined;
  const linesOfPassage = (whole: string) =>
    whole
      .split("\n")
      .slice(startLine - 1, endLine)
      .join("\n")
      .trim();
  // A private key spans many lines, so only the whole note shows where it begins. A canvas's passages have no line numbers.
  const needsWholeNote = !isCanvasPath(path) && (shown !== note || note.includes("PRIVATE KEY"));
  const safe = needsWholeNote ? linesOfPassage(redactKeepingLines(shown)) : redact(policy.mask(text, path));
  if (safe === "") return undefined;
  const properties = readProperties(note.split("\n"));
  const headingsOf = (whole: string) => whole.match(/^ {0,3}#{1,6} .*$|^.*\n(?:=+|-+) *$/gm)?.join("\n");
  return {
    text: safe,
    agent: properties.values.get("agent")?.[0],
    isUntrusted: isUntrusted(properties) || citesOutside(text),
    /** Its quoted lines are an author's. A long highlight is cut into passages, of which only the last has its id. */
    hasHighlight: /^>/m.test(text) && HIGHLIGHT.test(note),
    /** The index keeps headings without their markup, so a private link in one can only be detected here. */
    showsHeadings: shown === note || headingsOf(shown) === headingsOf(note),
  };
}
