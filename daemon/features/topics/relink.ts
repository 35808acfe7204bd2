import { isFilable } from "../../core/capture/topic-names.js";
import { linkable } from "../../core/changes/exposure.js";
import type { Planning } from "../../core/changes/plan.js";
import { findLinkedFrom, linkedFrom, withLinkedFrom } from "../../core/links/linked-from.js";
import { type Retarget, retargetLinks } from "../../core/links/retarget.js";
import { withChecksumRenewed } from "../../core/memory/understanding.js";
import { linesOf } from "../../core/text/lines.js";
import type { Layout } from "../../core/vault/layout.js";
import { isWithin, type VaultPath } from "../../core/vault/paths.js";

export interface Relinking {
  /** Where the note is now. */
  path: VaultPath;
  retarget: Retarget;
}

/**
 * Corrects the links that Notewell wrote in these notes. It returns how many notes are left with a wrong link, because
 * the user wrote it.
 */
export async function relink(planning: Planning, notes: Relinking[]): Promise<number> {
  const { overlay, layout, settings } = planning;
  const paths = notes.map(({ path }) => path);
  const inGit = new Set(await linkable(planning, paths));
  let left = 0;
  // These are records of what was said or proposed, and of no use once altered.
  const isRecord = (path: VaultPath) => ["conversation", "review"].includes(layout.kindOf(path));
  for (const { path, retarget } of notes.filter((note) => !isRecord(note.path))) {
    const text = /\.md$/i.test(path) ? await overlay.textIfAny(path) : undefined;
    if (text === undefined) continue;
    const isOwn = layout.owns(path);
    const list = findLinkedFrom(linesOf(text), isOwn);
    const isOurs = (line: number, isProperty: boolean) => {
      if (list && line >= list.start && line < list.end) return isOwn || settings.linkedFromInYourNotes;
      return isGenerated(layout, path) || (isProperty && isFilable(layout, path));
    };
    const skipped: string[] = [];
    const edited = retargetLinks(text, (target, place) => {
      const next = retarget(target, place);
      if (next === undefined || (inGit.has(path) && isOurs(place.line, place.isProperty))) return next;
      skipped.push(target);
      return undefined;
    });
    if (skipped.length > 0) left++;
    if (edited !== text) await overlay.write(path, tidied(text, edited, isOwn));
  }
  return left;
}

/** Notewell's folder also holds the user's words: in thoughts, skills, book notes and whatever else they put there. */
const isGenerated = (layout: Layout, path: VaultPath) =>
  ["memory", "topic"].includes(layout.kindOf(path)) ||
  path === layout.superseded ||
  [layout.digests, layout.output].some((folder) => isWithin(path, folder));

/** Sorts "Linked from" again, and keeps a generated summary from looking as if the user had edited it. */
function tidied(before: string, edited: string, isOwn: boolean): string {
  const links = linkedFrom(edited, isOwn);
  const text = links.join() === linkedFrom(before, isOwn).join() ? edited : withLinkedFrom(edited, links, isOwn);
  return withChecksumRenewed(before, text);
}
