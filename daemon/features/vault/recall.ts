import { recallMessages } from "../../core/recall/messages.js";
import { noticesFor } from "../../core/recall/results.js";
import type { RecallReply, RecallRequest } from "../../core/recall/schemas.js";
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
export async function runRecall({ index, writes }: RecallDeps, request: RecallRequest): Promise<RecallReply> {
  const found = await index.recall(request);
  // A vault with no repository has no journal.
  const pending = await writes.pending.all().catch(() => []);
  const waiting = pending.filter((change) => "text" in change.request).length;
  const notices = waiting ? noticesFor(request, [recallMessages.stillWaiting({ changes: waiting })]) : [];
  return { ...found, notices: [...found.notices, ...notices] };
}

/** Recall for an agent or a model: without private notes, links to them, or secrets. */
export async function recallForOthers(deps: RecallDeps, view: VaultView, request: RecallRequest) {
  const exclude = [...(request.exclude ?? []), ...privatePlaces(view.settings)];
  const found = await runRecall(deps, { ...request, exclude });
  const results = [];
  for (const result of found.results) {
    // The policy is asked again, since a folder may have moved during the search.
    const shown = await shownPassage(view.overlay(), view.policy, result, deps.index);
    if (shown) results.push({ ...result, ...shown, heading: shown.showsHeadings ? result.heading : "", why: [] });
  }
  return { ...found, results };
}
