import { isFilable } from "../capture/topic-names.js";
import type { Planning } from "../changes/plan.js";
import { resolverFor } from "../links/resolver.js";
import { isUntrusted, readProperties } from "../notes/properties.js";
import { referencesInProse } from "../notes/references.js";
import { linesOf, spliceLines } from "../text/lines.js";
import type { VaultPath } from "../vault/paths.js";
import { OUTSIDE_SOURCE, understandingIn } from "./understanding.js";

/**
 * Each line stands alone, with no heading and outside the summary's callout. What two devices add then merges as plain
 * lines, and the summary's checksum does not change.
 */
const LABEL = "- New since this summary: ";
/** Matches a line as Notewell writes it. If the user adds words to it, it is theirs. */
const ITEM = new RegExp(`^${LABEL}(\\[\\[[^[\\]]+\\]\\])(?: \\[\\[[^[\\]]+\\|${OUTSIDE_SOURCE}\\]\\])?[ \\t]*$`);

type Files = Pick<Planning, "overlay" | "layout">;

/** The links to the notes that a topic's summary has not taken in. */
export function newSince(text: string): string[] {
  return linesOf(text).flatMap((line) => ITEM.exec(line)?.[1] ?? []);
}

/** Removes the list, with the empty line that was added for it. */
export function withoutNewSince(text: string): string {
  const lines = linesOf(text);
  let rest = text;
  for (let end = lines.length; end > 0; end--) {
    if (!ITEM.test(lines[end - 1]!)) continue;
    let start = end - 1;
    while (ITEM.test(lines[start - 1] ?? "")) start--;
    if (lines[start - 1] === "" && !lines[end]) start--;
    rest = spliceLines(rest, start, end, "");
    end = start + 1;
  }
  return rest;
}

/** The thoughts and articles of the topic that has this index note. */
export async function notesOfTopic({ overlay, layout }: Files, index: VaultPath): Promise<VaultPath[]> {
  const notes = await overlay.notesIn(`${layout.topics}/${layout.topicOf(index)}`);
  return notes.filter((path) => isFilable(layout, path));
}

/** Those of the notes that the links in these texts name. */
export function namedAmong(notes: VaultPath[], texts: string[]): VaultPath[] {
  const resolver = resolverFor(notes);
  const targets = texts.flatMap((text) => referencesInProse(text).links.filter(Boolean));
  return targets.flatMap((target) => resolver.resolve(target, "") ?? []);
}

/**
 * Writes the list under a topic's summary again: with the `added` links, and without the notes that are `takenIn`, that
 * the summary cites or that have left the topic. A topic with no summary has no list.
 */
export async function updateNewSince(
  files: Files,
  index: VaultPath,
  { added = [], takenIn = [] }: { added?: string[]; takenIn?: VaultPath[] } = {},
): Promise<void> {
  const { overlay } = files;
  const text = await overlay.textIfAny(index);
  if (text === undefined) return;
  const bare = withoutNewSince(text);
  const summary = understandingIn(bare);
  if (!summary) return overlay.write(index, bare);

  const notes = await notesOfTopic(files, index);
  const done = new Set([...takenIn, ...namedAmong(notes, summary.sentences)]);
  const items = new Map<VaultPath, string>();
  const resolver = resolverFor(notes);
  for (const link of [...newSince(text), ...added].filter((each) => each.startsWith("[["))) {
    const path = resolver.resolve(referencesInProse(link).links[0] ?? "", "");
    if (path && !done.has(path)) items.set(path, await itemFor(files, path, link));
  }
  if (items.size === 0) return overlay.write(index, bare);
  const gap = linesOf(bare)[summary.end] ? "\n" : "";
  const list = `\n${[...items.values()].sort().join("\n")}\n${gap}`;
  await overlay.write(index, spliceLines(bare, summary.end, summary.end, list));
}

/** An article's title is outside text too, so its line carries the mark that keeps a passage from agents' hooks. */
async function itemFor({ overlay }: Files, path: VaultPath, link: string): Promise<string> {
  const target = link.slice(2, -2).split("|")[0]!;
  const isOutside = isUntrusted(readProperties(linesOf((await overlay.readable(path)) ?? "")));
  return LABEL + link + (isOutside ? ` [[${target}|${OUTSIDE_SOURCE}]]` : "");
}
