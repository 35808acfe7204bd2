import * as z from "zod";
import type { Planning } from "../changes/plan.js";
import { NotewellError } from "../errors.js";
import { projectsOfNote, withClone } from "../projects/project-note.js";
import { isOnlyNamed, isSameProject, type Project, project } from "../projects/project.js";
import { noteNameOf } from "../vault/paths.js";
import { idOf, Memories, type Memory } from "./memories.js";
import { memoryMessages } from "./messages.js";

/** How to part a note that projects of one name have shared. It holds their keys, so that any device can carry it out. */
export const sorting = z.object({
  path: z.string(),
  /** The project that keeps the note, with the entries that have no evidence. */
  keeper: project.optional(),
  moves: z.array(z.object({ project, ids: z.array(z.string()) })),
});
export type Sorting = z.infer<typeof sorting>;

/** Returns nothing unless the evidence of a note's entries shows more than one project. */
export function sortingOf(path: string, text: string, held: Memory[]): Sorting | undefined {
  const name = noteNameOf(path);
  const owners = projectsOfNote(text, name);
  const groups = new Map<string, { project: Project; ids: string[] }>();
  for (const memory of held) {
    const { project: own } = memory;
    if (!own || isOnlyNamed(own) || owners.filter((owner) => isSameProject(owner, own)).length > 1) continue;
    if (!groups.has(own.name)) groups.set(own.name, { project: own, ids: [] });
    groups.get(own.name)!.ids.push(idOf(memory));
  }
  const bySize = [...groups.values()].sort((a, b) => b.ids.length - a.ids.length);
  const keeper = owners.length > 1 ? undefined : (owners[0] ?? bySize[0]?.project);
  const moves = bySize.filter((group) => !isSameProject(group.project, keeper));
  return moves.length > 0 ? { path, keeper, moves } : undefined;
}

export async function sortNote({ overlay, layout }: Planning, { path, keeper, moves }: Sorting): Promise<void> {
  const memories = new Memories(overlay, layout);
  const held = layout.kindOf(path) === "memory" ? await memories.heldIn(path) : [];
  if (held.length === 0) throw new NotewellError("conflict", memoryMessages.nothingToSort({ path }));
  if (keeper) await overlay.write(path, withClone((await overlay.text(path))!, keeper));
  for (const { project: owner, ids } of moves) {
    for (const memory of held.filter((each) => ids.includes(idOf(each)))) {
      const to = await memories.noteFor(owner);
      await memories.remove(memory);
      await memories.add(to, [memory.item], memory.under);
    }
  }
}
