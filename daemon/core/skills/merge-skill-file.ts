import { exactText, sameBytes } from "../changes/overlay.js";
import { canMerge, mergeFile } from "../merge/merge-file.js";
import type { Sides } from "../merge/sides.js";
import type { Layout } from "../vault/layout.js";

/** `undefined` stands for no file. */
type Content = Uint8Array | undefined;

export interface MergedSkillFile {
  /** All that merged, with the user's words wherever the sides clash. */
  kept: Content;
  /** Set if they clash: the same file with the source's words in those places. */
  clash?: { offered: Content };
}

/** Merges one file of a skill. `theirs` is the source's version, and `ours` is the user's. */
export function mergeSkillFile(path: string, { base, theirs, ours }: Sides<Content>, layout: Layout): MergedSkillFile {
  if (sameBytes(theirs, base) || sameBytes(theirs, ours)) return { kept: ours };
  if (sameBytes(ours, base)) return { kept: theirs };
  if (!base || !theirs || !ours) return { kept: ours, clash: { offered: theirs } };
  // Sync does not merge scripts. Here they are merged by line, because the user sees the result before an agent does.
  const isScript = !canMerge(path, layout) && exactText(ours) !== undefined;
  const { content, copy } = mergeFile(isScript ? `${path}.txt` : path, { base, theirs, ours }, layout);
  return copy ? { kept: copy, clash: { offered: content } } : { kept: content };
}
