import { NotewellError } from "../../../core/errors.js";
import { type DisplayText, type Language, render } from "../../../core/i18n.js";
import { hasMarked, withCommentsMarked, withoutMarked } from "../../../core/notes/comments.js";
import { BLOCK_ID } from "../../../core/notes/plain-text.js";
import type { RecallResult } from "../../../core/recall/schemas.js";
import { redactKeepingLines } from "../../../core/safety/secrets.js";
import { cleanText } from "../../../core/text/lines.js";
import { excerpt, readingLength } from "../../../core/text/script.js";
import { isNotePath, noteNameOf } from "../../../core/vault/paths.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { withoutNoteMarkup } from "../../gateway/index.js";
import { askForOthers, type Omitting, recallForOthers, type ShownResult } from "../../vault/index.js";
import type { ChatDeps } from "../deps.js";
import { buttons, chatMessages as messages } from "../messages.js";
import { withoutComments } from "../shown-text.js";
import type { ActionOf, Choice, Outcome, Task } from "../task.js";

/** What fits on two or three screens of a phone. */
const SHOWN = { passages: 5, nearest: 3, length: 500, ofOneNote: 2 };
/** A shorter passage, such as "See also", says little to someone who cannot open the note. */
const MIN_LENGTH = 60;

export const keepButton = (text: string): Choice => ({
  label: buttons.keep(),
  word: "keep",
  action: { kind: "keep", text },
});

/** A passage with its comments marked. A comment may open far above it, so the whole note is read. */
async function markedPassage(view: VaultView, { path, startLine, endLine, text }: RecallResult): Promise<string> {
  if (!isNotePath(path)) return withCommentsMarked(text);
  const note = view.policy.shown(path, cleanText((await view.overlay().readable(path)) ?? "")) ?? "";
  const lines = withCommentsMarked(redactKeepingLines(note)).split("\n");
  const marked = lines.slice(startLine - 1, endLine).join("\n");
  return hasMarked(marked) ? marked : text;
}

/** Link addresses, embeds and emphasis marks are only noise on a phone. */
const forPhone = (markdown: string) =>
  withoutNoteMarkup(markdown.replace(/!\[\[[^\]\n]*\]\]|!\[[^\]\n]*\]\([^)\n]*\)/g, ""))
    .replace(/\[([^[\]\n]+)\]\((?:[^()\n]|\([^()\n]*\))*\)/g, "$1")
    .replace(/(\*\*|==)(?=\S)(.+?)\1/g, "$2")
    .replace(/(^|\s)_([^_\n]+)_(?!\w)/g, "$1$2")
    .replace(/^#{1,6} |^> *$/gm, "")
    .replace(BLOCK_ID, "")
    .replace(/\n\s*\n/g, "\n")
    .trim();

function sourceLine({ path, date, page }: ShownResult, at: number, language: Language): string {
  const name = noteNameOf(path);
  const parts = [name, page && messages.page({ page })[language], !name.includes(date) && date];
  return `[${at + 1}] ${parts.filter(Boolean).join(" · ")}`;
}

async function passagesText(view: VaultView, results: ShownResult[], language: Language): Promise<string[]> {
  const texts = [];
  for (const [at, result] of results.entries()) {
    const text = forPhone(withoutComments(withoutMarked(await markedPassage(view, result))));
    const room = Math.round((SHOWN.length * text.length) / Math.max(1, readingLength(text)));
    texts.push(`${sourceLine(result, at, language)}\n${text.length > room ? excerpt(text, room) : text}`);
  }
  return texts;
}

/** Short passages, and more from a note that is already shown, go to the end. */
function mostUsefulFirst(results: ShownResult[]): ShownResult[] {
  const full = results.filter(({ text }) => readingLength(forPhone(text)) >= MIN_LENGTH);
  const first = full.filter(
    ({ path }, at) => full.slice(0, at).filter((each) => each.path === path).length < SHOWN.ofOneNote,
  );
  return [...new Set([...first, ...results])];
}

/** Answers a question if a model is connected, and otherwise gives passages. */
export async function search(deps: ChatDeps, { language }: Task, action: ActionOf<"find" | "ask">): Promise<Outcome> {
  const { query, typed, exclude = [] } = action;
  const view = deps.openView();
  await view.followPrivate();
  const reply = (texts: DisplayText[], results: ShownResult[]): Outcome => {
    const text = texts.map((each) => render(each, language)).join("\n\n");
    const choices = typed === undefined ? [] : [keepButton(typed)];
    return { replies: [{ text, choices, sources: results.map(({ path }) => path) }] };
  };
  const list = async (title: DisplayText, results: ShownResult[]) =>
    results.length === 0
      ? reply([messages.nothingFound()], [])
      : reply([title, ...(await passagesText(view, results, language))], results);
  /** The question itself may have been kept, now or earlier. */
  const omitting =
    (isUnfit: (marked: string) => boolean): Omitting =>
    async (result) =>
      result.text.trim() === query.trim() || isUnfit(await markedPassage(view, result)) ? "passage" : undefined;

  let failure: DisplayText | undefined;
  if (action.kind === "ask") {
    // A model could repeat a comment in words of its own, so it reads no passage that has one.
    const asked = await askForOthers(deps, view, { question: query, exclude }, omitting(hasMarked)).catch(
      (error: unknown) => {
        if (!(error instanceof NotewellError) || deps.stopping.aborted) throw error;
        failure = messages.answerFailed({ cause: error.detail });
      },
    );
    if (asked?.answer?.text === "") return list(messages.noAnswer(), asked.results.slice(0, SHOWN.nearest));
    if (asked?.answer) {
      const cited = asked.answer.cited.map((at) => asked.results[at]!);
      return reply([asked.answer.text, cited.map((each, at) => sourceLine(each, at, language)).join("\n")], cited);
    }
  }
  const isEmpty = (marked: string) => forPhone(withoutMarked(marked)) === "";
  const request = { query, exclude, draft: false, limit: 2 * SHOWN.passages };
  const { results, match } = await recallForOthers(deps, view, request, omitting(isEmpty));
  if (match !== "clear") return list(failure ?? messages.looseMatch(), results.slice(0, SHOWN.nearest));
  return list(failure ?? messages.fromNotes(), mostUsefulFirst(results).slice(0, SHOWN.passages));
}
