import * as z from "zod";
import type { Plan, Planning } from "../../../core/changes/plan.js";
import { type DisplayText, english } from "../../../core/i18n.js";
import { writeEntry } from "../../../core/memory/entry.js";
import { Memories } from "../../../core/memory/memories.js";
import { memoryIdOf } from "../../../core/memory/remember.js";
import { localDate } from "../../../core/notes/dates.js";
import { project } from "../../../core/projects/project.js";
import { inertMarkdown } from "../../../core/safety/inert-markdown.js";
import { logEvents, skillEvent } from "../../../core/skills/uses.js";
import { importMessages } from "../messages.js";

/** What an import adds. All of it is new, and has been screened. */
export const imported = z.object({
  source: z.string(),
  memories: z.array(
    z.object({
      text: z.string(),
      under: z.string(),
      note: z.string(),
      date: z.string().optional(),
      project: project.optional(),
    }),
  ),
  /** The skills' files, with their paths in the vault and their content in base64. */
  files: z.array(z.object({ path: z.string(), content: z.string(), isExecutable: z.boolean() })),
  uses: z.array(z.object(skillEvent.shape)),
});
export type Imported = z.infer<typeof imported>;

export async function planImport(
  planning: Planning,
  { source, memories: given, files, uses }: Imported,
  device: string,
): Promise<Plan> {
  const { id, date: now, overlay, layout } = planning;
  const memories = new Memories(overlay, layout);
  const room = await memories.roomLeft();
  const groups = new Map<string, { path: string; under: string; items: string[] }>();
  const paths = new Map<string, string>();
  for (const [at, { text: raw, under, note: wanted, date = localDate(now), project: owner }] of given.entries()) {
    const text = inertMarkdown(raw);
    // An import only fills the room that is left, so it never pushes an entry out of MEMORY.md or USER.md.
    const note = owner ? JSON.stringify(owner) : room.take(wanted, text);
    if (!paths.has(note)) paths.set(note, await (owner ? memories.noteFor(owner) : memories.noteNamed(note)));
    const path = paths.get(note)!;
    const key = `${path}\n${under}`;
    if (!groups.has(key)) groups.set(key, { path, under: inertMarkdown(under), items: [] });
    const entry = { text, date, origin: `imported from ${source}`, id: memoryIdOf(`${id}-${at + 1}`) };
    groups.get(key)!.items.push(writeEntry(entry));
  }
  for (const { path, under, items } of groups.values()) await memories.add(path, items, under);
  for (const { path, content, isExecutable } of files) {
    await overlay.write(
      path,
      Uint8Array.from(atob(content), (unit) => unit.charCodeAt(0)),
      isExecutable,
    );
  }
  if (uses.length > 0) await logEvents(overlay, device, uses);
  const what = countsOf(given.length, files.filter(({ path }) => layout.skillOf(path)).length);
  return {
    summary: `Import ${english(what)} from ${source}`,
    message: what ? importMessages.imported({ what, source }) : importMessages.nothingNew({ source }),
  };
}

function countsOf(memoryCount: number, skillCount: number): DisplayText {
  const memories = memoryCount > 0 ? importMessages.memories({ count: memoryCount }) : "";
  const skills = skillCount > 0 ? importMessages.skills({ count: skillCount }) : "";
  return memories && skills ? importMessages.both({ memories, skills }) : memories || skills;
}
