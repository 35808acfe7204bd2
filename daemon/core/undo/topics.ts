import { linkable } from "../changes/exposure.js";
import { exactText } from "../changes/overlay.js";
import type { Plan, Planning } from "../changes/plan.js";
import { isFilable } from "../capture/topic-names.js";
import { topicProperty } from "../capture/topic-property.js";
import type { LinkResolver } from "../links/resolver.js";
import { linkTo } from "../links/write-link.js";
import { newSince, updateNewSince, withoutNewSince } from "../memory/new-since.js";
import { setProperty } from "../notes/set-property.js";
import type { VaultPath } from "../vault/paths.js";
import { isPrivate } from "../vault/private-folders.js";
import { type PastChange, planUndo } from "./undo.js";

/**
 * Reverts a change of Notewell's. Many changes add to a topic's list of new notes, so that list is reverted as a set,
 * apart from the text around it.
 */
export async function planUndoInTopics(
  planning: Planning,
  change: PastChange,
  resolver: () => Promise<LinkResolver>,
): Promise<Plan> {
  const { overlay, layout } = planning;
  const lists = new Map<VaultPath, string[]>();
  const edits: PastChange["edits"] = [];
  for (const edit of change.edits) {
    const { path, before, after, renamedFrom = path } = edit;
    const isTopic = change.isOurs && layout.kindOf(path) === "topic";
    const [was, became, now] = isTopic
      ? [before, after, await overlay.bytes(path)].map((each) => each && exactText(each))
      : [];
    if (!was || !became || !now || now === became || withoutNewSince(was) === withoutNewSince(became)) {
      edits.push(edit);
      continue;
    }
    const [had, got] = [newSince(was), newSince(became)];
    const kept = newSince(now).filter((link) => had.includes(link) || !got.includes(link));
    lists.set(renamedFrom, [...kept, ...had.filter((link) => !got.includes(link))]);
    await overlay.write(path, withoutNewSince(now));
    const bare = (text: string) => new TextEncoder().encode(withoutNewSince(text));
    edits.push({ ...edit, before: bare(was), after: bare(became) });
  }
  const plan = await planUndo(planning, { ...change, edits });
  if (change.isOurs) await returnLaterNotes(planning, change, resolver);
  for (const [path, added] of lists) await updateNewSince(planning, path, { added });
  return plan;
}

/** When a topic gets its old name back, the notes that it gained meanwhile go with it. Otherwise both names would stay. */
async function returnLaterNotes(
  planning: Planning,
  change: PastChange,
  loadResolver: () => Promise<LinkResolver>,
): Promise<void> {
  const { overlay, layout, settings } = planning;
  const renamed = change.edits.find(({ path, renamedFrom }) => renamedFrom && layout.kindOf(path) === "topic");
  if (!renamed?.renamedFrom || layout.kindOf(renamed.renamedFrom) !== "topic") return;
  const resolver = await loadResolver();
  const [from, to] = [renamed.path, renamed.renamedFrom].map((path) => `${layout.topics}/${layout.topicOf(path)}`);
  for (const path of await linkable(planning, await overlay.notesIn(from!))) {
    const [target, text] = [to + path.slice(from!.length), await overlay.textIfAny(path)];
    const wouldOpen = isPrivate(settings, path) && !isPrivate(settings, target);
    if (text === undefined || !isFilable(layout, path) || wouldOpen || (await overlay.bytes(target))) continue;
    const isLinked = topicProperty(layout, resolver, path, text).index === renamed.path;
    await overlay.write(
      target,
      (isLinked && setProperty(text, "topic", linkTo(renamed.renamedFrom, resolver))) || text,
    );
    await overlay.write(path, undefined);
  }
}
