import * as z from "zod";
import type { Planning } from "../../../core/changes/plan.js";
import { NotewellError } from "../../../core/errors.js";
import { linkedFrom, withLinkedFrom } from "../../../core/links/linked-from.js";
import { LinkResolver, nameKey } from "../../../core/links/resolver.js";
import { targetLike } from "../../../core/links/write-link.js";
import { referencesInProse } from "../../../core/notes/references.js";
import { fileNameOf, noteNameOf, type VaultPath } from "../../../core/vault/paths.js";
import { isPrivate } from "../../../core/vault/private-folders.js";
import { defineChange } from "../../../kernel/writes/change-type.js";
import { SUGGESTION_ACTIONS } from "../declined.js";
import { retargetNote } from "../links/repair.js";
import { tidyMessages } from "../messages.js";

/** Whether the copy can go to the archive, and its links to the other note, with nobody seeing more than before. */
export async function mayArchive(
  { layout, settings, exposure }: Pick<Planning, "layout" | "settings" | "exposure">,
  { keep, copy }: { keep: VaultPath; copy: VaultPath },
): Promise<boolean> {
  if (isPrivate(settings, keep) || isPrivate(settings, copy)) return false;
  if ((await exposure.keptFromRemote([keep, copy])).size > 0) return false;
  return (
    !(await exposure.isEncrypted(copy)) || exposure.isEncrypted(`${layout.archive}/Duplicates/${fileNameOf(copy)}`)
  );
}

/** The copy is moved, and not deleted, so that the words which only it has stay in the vault. */
export const archiveCopyChange = defineChange({
  action: SUGGESTION_ACTIONS.archive,
  input: z.object({ finding: z.string(), keep: z.string(), copy: z.string(), linking: z.array(z.string()) }),
  plan: async (context, { finding, keep, copy, linking }) => {
    const { overlay, layout } = context;
    const kept = await overlay.readable(keep);
    if (kept === undefined || !(await overlay.bytes(copy)) || !(await mayArchive(context, { keep, copy }))) {
      throw new NotewellError("conflict", tidyMessages.changedSince({ path: copy }));
    }
    const before = await context.resolver();
    const archived = await freeArchivePath(context, before, copy);
    const after = new LinkResolver((key) => [
      ...before.named(key).filter((path) => path !== copy),
      ...(key === nameKey(archived) ? [archived] : []),
    ]);
    for (const note of linking) {
      const text = await overlay.textIfAny(note);
      if (text === undefined) continue;
      const leadsToCopy = (target: string) => before.resolve(target, note) === copy;
      const listed = linkedFrom(text, layout.owns(note));
      const others = listed.filter((link) => !referencesInProse(link).links.some(leadsToCopy));
      const unlisted = others.length < listed.length ? withLinkedFrom(text, others, layout.owns(note)) : text;
      const retargeted = retargetNote(note, unlisted, (target, { subpath }) => {
        // A link to a heading or block that only the copy has follows the copy, and so does the kept note's own link.
        const to = note !== keep && kept.includes(subpath.split("#").at(-1)!) ? keep : archived;
        return target !== "" && leadsToCopy(target) ? targetLike(target, note, to, after) : undefined;
      });
      await overlay.write(note, retargeted);
    }
    await overlay.move(copy, archived);
    return {
      summary: `Archive ${noteNameOf(copy)}, a copy of ${noteNameOf(keep)}`,
      message: tidyMessages.archived({ copy, archived, keep }),
      accepts: finding,
    };
  },
  describe: ({ copy }) => tidyMessages.archiving({ path: copy }),
  dropWhenRejected: true,
});

/** Its name is one that no other note has, so that it cannot take over links to the note that is kept. */
async function freeArchivePath({ overlay, layout }: Planning, resolver: LinkResolver, copy: VaultPath) {
  for (let attempt = 0; ; attempt++) {
    const path = `${layout.archive}/Duplicates/${noteNameOf(copy)}${attempt === 0 ? "" : ` (${attempt + 1})`}.md`;
    if (resolver.named(path).every((each) => each === copy) && !(await overlay.bytes(path))) return path;
  }
}
