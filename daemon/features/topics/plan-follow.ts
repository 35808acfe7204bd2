import { topicIndex } from "../../core/capture/capture.js";
import { wasDragged } from "../../core/capture/topic-property.js";
import { linkable } from "../../core/changes/exposure.js";
import type { Plan } from "../../core/changes/plan.js";
import { type LinkResolver, nameKey } from "../../core/links/resolver.js";
import { count } from "../../core/text/script.js";
import { isWithin, type VaultPath } from "../../core/vault/paths.js";
import type { ChangeContext } from "../../kernel/writes/change-type.js";
import { readTopic } from "./find-topic.js";
import { topicMessages } from "./messages.js";
import { relist, setTopic, writableIndexes } from "./refile.js";
import { relink } from "./relink.js";
import { type LinkIndex, targetFor } from "./relocate.js";

/**
 * Brings the properties and lists of notes that the user has dragged in line with their folders. The result depends on
 * the files alone, so two devices that both notice a move write the same bytes.
 */
export async function planFollow(context: ChangeContext, links: LinkIndex, paths: VaultPath[]): Promise<Plan> {
  const { layout } = context;
  const [resolver, indexes] = [await context.resolver(), await writableIndexes(context)];
  const followed: VaultPath[] = [];
  const dragged: VaultPath[] = [];
  for (const path of await linkable(context, paths)) if (await wasDragged(context, resolver, path)) dragged.push(path);
  for (const topic of new Set(dragged.map((path) => layout.topicOf(path)))) {
    const own = topic === undefined ? undefined : (await readTopic(context, topic)).index;
    // The topic's note is kept out of git, or has lost its name. A second one must not be started beside it.
    if (own && !indexes.includes(own)) continue;
    const index = topic === undefined ? undefined : await topicIndex(context, resolver, topic);
    const arrivals = dragged.filter((path) => layout.topicOf(path) === topic);
    for (const path of arrivals) await setTopic(context, resolver, path, index);
    await relist(context, resolver, arrivals, index, indexes);
    followed.push(...arrivals);
  }
  await repairPaths(context, links, resolver, followed);
  return {
    summary: `Update the topic of ${count(followed.length, "moved note")}`,
    message: topicMessages.followed({ count: followed.length }),
  };
}

/** Notewell links to a note by its whole path if another has the same name. A file manager breaks such links. */
async function repairPaths(context: ChangeContext, links: LinkIndex, resolver: LinkResolver, moved: VaultPath[]) {
  const { layout } = context;
  const byName = new Map(moved.filter((path) => resolver.named(path).length > 1).map((path) => [nameKey(path), path]));
  if (byName.size === 0) return;
  const places = [layout.topics, layout.inbox, layout.articlesOf(undefined)];
  const retarget = (target: string) => {
    const isLost = places.some((place) => isWithin(target, place)) && !resolver.resolve(target, "");
    const path = isLost ? byName.get(nameKey(target)) : undefined;
    return path && targetFor(resolver, path, target);
  };
  const holders = new Set<VaultPath>();
  for (const path of byName.values()) for (const each of (await links.links(path)).links) holders.add(each);
  for (const { path } of await links.ownNotes()) {
    if ((await links.links(path)).unresolved.some(retarget)) holders.add(path);
  }
  await relink(
    context,
    [...holders].map((path) => ({ path, retarget })),
  );
}
