import type { Planning } from "../changes/plan.js";
import { updateNewSince } from "../memory/new-since.js";
import { isCanvasPath, isPdfPath, type VaultPath } from "../vault/paths.js";
import { linkedFrom, withLinkedFrom } from "./linked-from.js";

/**
 * Adds a link to the target's "Linked from" section. The user's own notes get that section only if a setting asks for
 * it. A note that joins a topic is also listed under the topic's summary.
 */
export function linkBack(planning: Planning, target: VaultPath, link: string): Promise<void> {
  return changeLinks(planning, target, (links) => [...links, link]);
}

export function unlinkBack(planning: Planning, target: VaultPath, link: string): Promise<void> {
  return changeLinks(planning, target, (links) => links.filter((each) => each !== link));
}

export async function changeLinks(
  { overlay, layout, settings }: Planning,
  target: VaultPath,
  change: (links: string[]) => string[],
): Promise<void> {
  const isOwn = layout.owns(target);
  if (isCanvasPath(target) || isPdfPath(target) || !(isOwn || settings.linkedFromInYourNotes)) return;
  const text = await overlay.textIfAny(target);
  if (text === undefined) return;
  const had = linkedFrom(text, isOwn);
  const links = new Set(change(had));
  const linked = withLinkedFrom(text, [...links], isOwn);
  // In a note that ends inside an open code block, the section would become part of the code.
  if (linkedFrom(linked, isOwn).length === links.size) await overlay.write(target, linked);
  if (layout.kindOf(target) !== "topic") return;
  await updateNewSince({ overlay, layout }, target, { added: [...links].filter((link) => !had.includes(link)) });
}
