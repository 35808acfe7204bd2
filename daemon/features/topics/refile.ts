import { mentionsTopic, standsFor, topicProperty } from "../../core/capture/topic-property.js";
import { linkable } from "../../core/changes/exposure.js";
import type { Planning } from "../../core/changes/plan.js";
import { linkBack, unlinkBack } from "../../core/links/link-back.js";
import { linkedFrom } from "../../core/links/linked-from.js";
import type { LinkResolver } from "../../core/links/resolver.js";
import { canBeLinked, linkTo } from "../../core/links/write-link.js";
import { updateNewSince } from "../../core/memory/new-since.js";
import { setProperty } from "../../core/notes/set-property.js";
import type { VaultPath } from "../../core/vault/paths.js";

/** The topics' own notes, without those that are kept out of git. */
export async function writableIndexes(planning: Planning): Promise<VaultPath[]> {
  const { overlay, layout } = planning;
  const notes = await overlay.notesIn(layout.topics);
  return linkable(
    planning,
    notes.filter((path) => layout.kindOf(path) === "topic"),
  );
}

/** Points a note's `topic` property at a topic's note, or removes it. It returns false if the property is the user's. */
export async function setTopic(
  { overlay, layout }: Planning,
  resolver: LinkResolver,
  path: VaultPath,
  index: VaultPath | undefined,
): Promise<boolean> {
  const text = await overlay.textIfAny(path);
  if (text === undefined || topicProperty(layout, resolver, path, text).isUsers) return false;
  const edited = setProperty(text, "topic", index && linkTo(index, resolver));
  if (edited !== undefined) await overlay.write(path, edited);
  return edited !== undefined;
}

/** Lists a note in its topic's note, and takes it off those `others` that it no longer links to. */
export async function relist(
  planning: Planning,
  resolver: LinkResolver,
  path: VaultPath,
  index: VaultPath | undefined,
  others: VaultPath[],
): Promise<void> {
  const { overlay } = planning;
  const text = (await overlay.readable(path)) ?? "";
  for (const other of others.filter((each) => each !== index)) {
    const listed = linkedFrom((await overlay.textIfAny(other)) ?? "", true).filter((link) =>
      standsFor(resolver, link, other, path),
    );
    if (listed.length === 0) continue;
    for (const link of mentionsTopic(resolver, path, text, other) ? [] : listed) {
      await unlinkBack(planning, other, link);
    }
    await updateNewSince(planning, other);
  }
  if (!index || !canBeLinked(path)) return;
  const link = linkTo(path, resolver);
  const listed = linkedFrom((await overlay.textIfAny(index)) ?? "", true);
  if (!listed.some((each) => standsFor(resolver, each, index, path))) await linkBack(planning, index, link);
  else await updateNewSince(planning, index, { added: [link] });
}
