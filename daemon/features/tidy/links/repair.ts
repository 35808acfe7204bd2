import * as z from "zod";
import type { Overlay } from "../../../core/changes/overlay.js";
import type { LinkResolver } from "../../../core/links/resolver.js";
import { type Retarget, retargetCanvas, retargetLinks } from "../../../core/links/retarget.js";
import { targetLike } from "../../../core/links/write-link.js";
import { withChecksumRenewed } from "../../../core/memory/understanding.js";
import { count } from "../../../core/text/script.js";
import type { Layout } from "../../../core/vault/layout.js";
import { isCanvasPath, noteNameOf, type VaultPath } from "../../../core/vault/paths.js";
import { defineChange } from "../../../kernel/writes/change-type.js";
import { tidyMessages } from "../messages.js";
import { ownLinksIn } from "./own-links.js";

const repairInput = z.object({
  links: z.array(z.object({ note: z.string(), target: z.string(), to: z.string() })),
  /** Set if nobody asked, so that only the links which Notewell wrote may change. */
  isUnasked: z.boolean().optional(),
});
export type Repair = z.infer<typeof repairInput>;

export const REPAIR_ACTION = "repair-links";

export const repairChange = defineChange({
  action: REPAIR_ACTION,
  input: repairInput,
  plan: async (context, input) => {
    const { links, notes } = await repairLinks(context, await context.resolver(), input);
    const targets = new Set(input.links.map(({ to }) => noteNameOf(to)));
    return {
      summary: `Repair ${count(links, "link")} to ${targets.size === 1 ? [...targets][0] : count(targets.size, "file")}`,
      message: links === 0 ? tidyMessages.nothingLeft() : tidyMessages.repaired({ links, notes: notes.length }),
    };
  },
  describe: () => tidyMessages.repairing(),
  dropWhenRejected: true,
});

/** Writes the repair to the overlay. A link that leads somewhere by now is left alone. */
export async function repairLinks(
  { overlay, layout }: { overlay: Overlay; layout: Layout },
  resolver: LinkResolver,
  { links, isUnasked }: Repair,
): Promise<{ links: number; notes: VaultPath[] }> {
  const byNote = new Map<VaultPath, Map<string, VaultPath>>();
  for (const { note, target, to } of links) {
    const isStillBroken = !resolver.resolve(target, note) && resolver.named(to).includes(to);
    if (isStillBroken) byNote.set(note, (byNote.get(note) ?? new Map<string, VaultPath>()).set(target, to));
  }
  const done = { links: 0, notes: [] as VaultPath[] };
  for (const [note, wanted] of byNote) {
    const text = await overlay.textIfAny(note);
    if (text === undefined) continue;
    const mayChange = isUnasked ? ownLinksIn(layout, note, text) : () => true;
    let changed = 0;
    const retarget: Retarget = (target, place) => {
      const to = wanted.get(target) ?? wanted.get(target.replace(/^\//, ""));
      if (to === undefined || !mayChange(place)) return undefined;
      changed++;
      return targetLike(target, note, to, resolver);
    };
    const repaired = retargetNote(note, text, retarget);
    if (repaired === text) continue;
    await overlay.write(note, repaired);
    done.links += changed;
    done.notes.push(note);
  }
  return done;
}

export const retargetNote = (path: VaultPath, text: string, retarget: Retarget) =>
  isCanvasPath(path) ? retargetCanvas(text, retarget) : withChecksumRenewed(text, retargetLinks(text, retarget));
