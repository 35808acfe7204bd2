import type { Planning } from "../changes/plan.js";
import { linkedFrom } from "../links/linked-from.js";
import { type LinkResolver, nameKey } from "../links/resolver.js";
import { readProperties } from "../notes/properties.js";
import { referencesInProse } from "../notes/references.js";
import { setProperty } from "../notes/set-property.js";
import { linesOf } from "../text/lines.js";
import { isConflictCopy } from "../vault/conflict-copy.js";
import type { Layout } from "../vault/layout.js";
import { noteNameOf, type VaultPath } from "../vault/paths.js";

type Files = Pick<Planning, "overlay" | "layout">;

/** A topic's own note stops counting as one when the user renames it or its folder. This still tells it from a thought. */
export const looksLikeIndex = (text: string) => linesOf(text).includes("## Current understanding");

export const targetOfLink = (link: string) => referencesInProse(link).links[0] ?? "";

/** The topic note that a note's `topic` property names. `isUsers` is set if the property holds something else. */
export function topicProperty(
  layout: Layout,
  resolver: LinkResolver,
  path: VaultPath,
  text: string,
): { index?: VaultPath; isUsers?: true } {
  const { values } = readProperties(linesOf(text));
  const [value, ...more] = values.get("topic") ?? [];
  if (value === undefined) return {};
  const target = more.length === 0 && /^\[\[[^[\]]+\]\]$/.test(value) ? targetOfLink(value) : "";
  if (target === "") return { isUsers: true };
  const linked = resolver.resolve(target, path);
  const index = [linked, ...resolver.named(target)].find((each) => each && layout.kindOf(each) === "topic");
  if (index) return { index };
  // A link that leads nowhere names a deleted topic, if Notewell wrote the note.
  const isOurs = values.has("notewell") || /^\d{4}-\d\d-\d\d/.test(noteNameOf(path));
  return isOurs && linked === undefined ? {} : { isUsers: true };
}

/** Whether a link in a "Linked from" section stands for this note, though it may give the folder that the note has left. */
export function standsFor(resolver: LinkResolver, link: string, holder: VaultPath, path: VaultPath): boolean {
  const target = targetOfLink(link);
  return nameKey(target) === nameKey(path) && (resolver.resolve(target, holder) ?? path) === path;
}

/** Whether the note links to a topic's note other than by its `topic` property. */
export function mentionsTopic(resolver: LinkResolver, path: VaultPath, text: string, index: VaultPath): boolean {
  const { links } = referencesInProse(setProperty(text, "topic", undefined) ?? text);
  return links.some((target) => resolver.resolve(target, path) === index);
}

/**
 * Whether a note has come into its folder without its topic following. A note that its topic still lists has not
 * moved, so a property that the user changed by hand is left as it is.
 */
export async function wasDragged(
  { overlay, layout }: Files,
  resolver: LinkResolver,
  path: VaultPath,
): Promise<boolean> {
  const text = await overlay.textIfAny(path);
  if (!text?.trim() || isConflictCopy(path) || looksLikeIndex(text)) return false;
  const lists = async (index: VaultPath) =>
    linkedFrom((await overlay.readable(index)) ?? "", true).some((link) => standsFor(resolver, link, index, path));
  const [topic, named] = [layout.topicOf(path), topicProperty(layout, resolver, path, text).index];
  if (topic === undefined) return named !== undefined && lists(named);
  if (named && layout.topicOf(named) === topic) return false;
  for (const index of [...layout.topicIndexes(topic), `${layout.topics}/${topic}.md`]) {
    if (await lists(index)) return mentionsTopic(resolver, path, text, index);
  }
  return true;
}
