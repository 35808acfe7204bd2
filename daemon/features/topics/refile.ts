import { mentionsTopic, standsFor, targetOfLink, topicProperty } from "../../core/capture/topic-property.js";
import { linkable } from "../../core/changes/exposure.js";
import type { Planning } from "../../core/changes/plan.js";
import { changeLinks } from "../../core/links/link-back.js";
import { linkedFrom } from "../../core/links/linked-from.js";
import { type LinkResolver, resolverFor } from "../../core/links/resolver.js";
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

/** Lists notes in their topic's note, and takes each off those `others` that it no longer links to. */
export async function relist(
  planning: Planning,
  resolver: LinkResolver,
  paths: VaultPath[],
  index: VaultPath | undefined,
  others: VaultPath[],
): Promise<void> {
  const { overlay } = planning;
  const namesakes = resolverFor(paths);
  const listedIn = async (holder: VaultPath) =>
    linkedFrom((await overlay.textIfAny(holder)) ?? "", true).flatMap((link) =>
      namesakes
        .named(targetOfLink(link))
        .flatMap((path) => (standsFor(resolver, link, holder, path) ? { link, path } : [])),
    );
  for (const other of others.filter((each) => each !== index)) {
    const [listed, gone] = [await listedIn(other), new Set<string>()];
    for (const { link, path } of listed) {
      if (!mentionsTopic(resolver, path, (await overlay.readable(path)) ?? "", other)) gone.add(link);
    }
    if (listed.length > 0) await changeLinks(planning, other, (links) => links.filter((link) => !gone.has(link)));
  }
  if (!index) return;
  const old = new Set((await listedIn(index)).map(({ link }) => link));
  const added = paths.filter(canBeLinked).map((path) => linkTo(path, resolver));
  await changeLinks(planning, index, (links) => [...links.filter((link) => !old.has(link)), ...added]);
  await updateNewSince(planning, index, { added });
}
