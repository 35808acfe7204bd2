import { type DisplayText, english } from "../../core/i18n.js";
import type { Hiding } from "../../core/privacy/open-terms.js";
import type { PrivacyPolicy } from "../../core/privacy/policy.js";
import { recallMessages } from "../../core/recall/messages.js";
import { noticesFor } from "../../core/recall/results.js";
import type { RecallReply, RecallRequest, RecallResult } from "../../core/recall/schemas.js";
import { privatePlaces } from "../../core/vault/private-folders.js";
import type { NoteIndex } from "../../kernel/ports/note-index.js";
import { VaultView } from "../../kernel/vault-view.js";
import { WriteQueue } from "../../kernel/writes/write-queue.js";
import { shownPassage } from "./shown-passage.js";

export interface RecallDeps {
  index: Pick<NoteIndex, "recall" | "isUnchanged">;
  writes: Pick<WriteQueue, "pending">;
}

/** Searches what is indexed so far. The notices say what could not be searched yet. */
export async function runRecall(
  { index, writes }: RecallDeps,
  request: RecallRequest,
  hiding?: Hiding,
): Promise<RecallReply> {
  const found = await index.recall(request, hiding);
  // A vault with no repository has no journal.
  const pending = await writes.pending.all().catch(() => []);
  const waiting = pending.filter((change) => "text" in change.request).length;
  const notices = waiting ? noticesFor(request, [recallMessages.stillWaiting({ changes: waiting })]) : [];
  return { ...found, notices: [...found.notices, ...notices] };
}

/** A result as an agent or a model may see it: without links to private notes, or secrets. A private one gives nothing. */
export async function shownResult({ index }: RecallDeps, view: VaultView, result: RecallResult) {
  // The policy is asked again, since a folder may have moved during the search.
  const shown = await shownPassage(view.overlay(), view.policy, result, index);
  return shown && { ...result, ...shown, heading: shown.showsHeadings ? result.heading : "", why: [] };
}

export type ShownResult = NonNullable<Awaited<ReturnType<typeof shownResult>>>;

/** A passage in the note's own words, and as others may see it. */
export interface OpenPassage {
  own: RecallResult;
  shown: ShownResult;
}

/** Says whether a result is to be left out, and whether that goes for all of its note. */
export type Omitting = (result: RecallResult) => Promise<"note" | "passage" | undefined>;

/** Notes that are left out make room for others, so the search is made again without them, up to this many times. */
const MAX_SEARCHES = 4;

/** Searches the notes that are not private. The user's own search gives no `hiding`, and so matches links to those too. */
export async function recallOpenNotes(
  deps: RecallDeps,
  view: VaultView,
  request: RecallRequest,
  { omit, hiding }: { omit?: Omitting | undefined; hiding?: Hiding } = {},
) {
  const exclude = [...(request.exclude ?? []), ...privatePlaces(view.settings)];
  for (let search = 1; ; search++) {
    const { results, ...found } = await runRecall(deps, { ...request, exclude: [...exclude] }, hiding);
    const [passages, excluded]: [OpenPassage[], number] = [[], exclude.length];
    for (const own of results) {
      const omitted = (await omit?.(own)) ?? (hiding && hiddenMatchIn(hiding.policy, own, results));
      if (omitted === "note") exclude.push(own.path);
      const shown = omitted ? undefined : await shownResult(deps, view, own);
      if (shown) passages.push({ own, shown });
    }
    if (exclude.length === excluded || search === MAX_SEARCHES) return { ...found, passages };
  }
}

/** A passage is embedded with the words of its links, so a match in meaning alone may rest on a private note's name. */
function hiddenMatchIn(policy: PrivacyPolicy, result: RecallResult, all: RecallResult[]) {
  const isDoubtful = ({ why, text, path }: RecallResult) => {
    const routes = why.map(({ route }) => route);
    return routes.includes("semantic") && !routes.includes("keyword") && policy.cites(text, path);
  };
  if (!isDoubtful(result)) return undefined;
  return all.filter(({ path }) => path === result.path).every(isDoubtful) ? "note" : "passage";
}

/** Recall for an agent or a model: without private notes, links to them, or secrets. */
export async function recallForOthers(deps: RecallDeps, view: VaultView, request: RecallRequest, omit?: Omitting) {
  const hiding: Hiding = { policy: view.policy, textOf: (path) => view.overlay().readable(path) };
  const { passages, ...found } = await recallOpenNotes(deps, view, request, { omit, hiding });
  return { ...found, results: passages.map(({ shown }) => shown) };
}

/** Once a model has read the passages, the search's own doubt about them would only confuse. */
export function withoutLooseNotice(notices: DisplayText[]): DisplayText[] {
  const { en, zh } = recallMessages.loose();
  return notices.filter((notice) => ![en, zh].includes(english(notice)));
}
