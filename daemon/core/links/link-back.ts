import type { Planning } from "../changes/plan.js";
import { isCanvasPath, isPdfPath, type VaultPath } from "../vault/paths.js";
import { linkedFrom, withLinkedFrom } from "./linked-from.js";

/**
 * Adds a link to the target's "Linked from" section. The user's own notes get that section only if a setting asks for
 * it.
 */
export function linkBack(planning: Planning, target: VaultPath, link: string): Promise<void> {
  return changeLinks(planning, target, (links) => [...links, link]);
}

export function unlinkBack(planning: Planning, target: VaultPath, link: string): Promise<void> {
  return changeLinks(planning, target, (links) => links.filter((each) => each !== link));
}

async function changeLinks(
  { overlay, layout, settings }: Planning,
  target: VaultPath,
  change: (links: string[]) => string[],
): Promise<void> {
  const isOwn = layout.owns(target);
  if (isCanvasPath(target) || isPdfPath(target) || !(isOwn || settings.linkedFromInYourNotes)) return;
  const text = await overlay.textIfAny(target);
  if (text === undefined) return;
  const links = new Set(change(linkedFrom(text, isOwn)));
  const linked = withLinkedFrom(text, [...links], isOwn);
  // In a note that ends inside an open code block, the section would become part of the code.
  if (linkedFrom(linked, isOwn).length === links.size) await overlay.write(target, linked);
}
