import { NotewellError } from "../../../core/errors.js";
import { withLinkedFrom } from "../../../core/links/linked-from.js";
import { withCommentsMarked, withoutMarked } from "../../../core/notes/comments.js";
import { readProperties } from "../../../core/notes/properties.js";
import { referencesIn } from "../../../core/notes/references.js";
import { fillParameters } from "../../../core/skills/parameters.js";
import { withoutSection } from "../../../core/skills/sections.js";
import type { Skill } from "../../../core/skills/skill-store.js";
import { FIELDS } from "../../../core/skills/skill.js";
import { isShareable } from "../../../core/skills/trust-marks.js";
import { linesOf } from "../../../core/text/lines.js";
import type { RunReport } from "../../../kernel/run-report.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { readNote, type ReadNoteDeps, type ShownNote } from "../read-note.js";
import type { Run } from "./audience.js";
import { runMessages } from "./messages.js";

const EMBED = /!\[\[[^\n]*?\]\]|!\[[^\]\n]*\]\((?!https?:)[^\n]*?\)/g;
const OWN_FILE = /^(?:\.\/)?(?:scripts|references|assets|templates)\//;
/** Splits before each top-level list item, heading and paragraph, so that a quotation stays with the line that cites it. */
const BEFORE_PART = /\n(?=(?:[-*+]|\d{1,9}[.)]|#{1,6}) )|(?<=\n|^#{1,6} .*)\n(?=[^\s>])/m;

const withoutComments = (markdown: string) => withoutMarked(withCommentsMarked(markdown));

/** What may leave of a note: nothing unless it is marked, and never its properties, comments, embeds or backlinks. */
export function sharedPartOf({ path, text }: ShownNote): ShownNote | undefined {
  if (!isShareable(text)) return undefined;
  const lines = linesOf(text);
  const { lineCount } = readProperties(lines);
  const body = withLinkedFrom(lines.slice(lineCount).join("\n"), [], true);
  return { path, text: withoutComments(body).replace(EMBED, "").trim() };
}

/** The note that `metadata.shared-note` names. The run goes on without one that is missing or not shareable. */
export async function noteSharedBySkill(
  deps: ReadNoteDeps,
  view: VaultView,
  { skill, parameters, fromEvent }: Run,
  report: RunReport,
): Promise<ShownNote | undefined> {
  const named = skill.metadata.get(FIELDS.sharedNote)?.trim();
  if (!named) return undefined;
  const ownValues = Object.fromEntries(Object.entries(parameters).filter(([name]) => !fromEvent.includes(name)));
  const path = fillParameters(skill, named, ownValues);
  if (path !== fillParameters(skill, named, parameters)) return void report.addNotice(runMessages.eventChoseNote());
  const note = await readNote(deps, view, path).catch((error: unknown) => {
    if (!(error instanceof NotewellError) || error.code === "unavailable") throw error;
  });
  // The run's note is committed, and could repeat a note that is kept out of git.
  const shared = note && (await view.exposure.keptFromRemote([note.path])).size === 0 && sharedPartOf(note);
  return shared || void report.addNotice(runMessages.sharedNoteUnused({ path }));
}

/** A skill's instructions without its sources, its comments, or any step or paragraph that links to the vault. */
export function sharedInstructions({ policy }: VaultView, { body, path }: Skill): { text: string; leftOut: number } {
  const parts = withoutSection(withoutComments(body), "sources").split(BEFORE_PART);
  const kept = parts.filter(
    (part) =>
      !policy.cites(part, path) &&
      !part.includes("obsidian://") &&
      referencesIn(part).links.every((link) => OWN_FILE.test(link)),
  );
  return { text: kept.join("\n").trim(), leftOut: parts.length - kept.length };
}
