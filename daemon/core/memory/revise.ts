import type { Plan, Planning } from "../changes/plan.js";
import { NotewellError } from "../errors.js";
import { sentences } from "../i18n.js";
import { localDate } from "../notes/dates.js";
import { holdsIn, type Project } from "../projects/project.js";
import { inertMarkdown, unescaped } from "../safety/inert-markdown.js";
import { redactedExcerpt } from "../safety/secrets.js";
import { cleanText } from "../text/lines.js";
import { excerpt } from "../text/script.js";
import { isPrivate } from "../vault/private-folders.js";
import { isOwnWord, writeEntry } from "./entry.js";
import { idOf, Memories, type Memory } from "./memories.js";
import { memoryMessages } from "./messages.js";
import { changeIdOf, describeMoves, isSecondHand, memoryIdOf } from "./remember.js";
import { MOVED } from "./scope.js";

async function memoryWithId({ overlay, layout }: Planning, id: string): Promise<Memory> {
  const all = await new Memories(overlay, layout).all();
  const memory = all.find((each) => changeIdOf(idOf(each)) === changeIdOf(id));
  if (memory) return memory;
  throw new NotewellError("not-found", memoryMessages.notFound({ id: excerpt(id, 40), folder: layout.memory }));
}

/** A commit's subject reaches the remote and agents, so it does not quote a memory that is kept from either. */
async function subjectFor({ settings, exposure }: Planning, verb: string, path: string, text: string) {
  const isClosed = isPrivate(settings, path) || (await exposure.keptFromRemote([path])).size > 0;
  return isClosed ? `${verb} a memory` : `${verb}: ${redactedExcerpt(text, 60)}`;
}

/** Rewords a memory in place. It keeps its id, its date and its evidence. */
export async function planEdit(planning: Planning, id: string, given: string): Promise<Plan> {
  const memories = new Memories(planning.overlay, planning.layout);
  const memory = await memoryWithId(planning, id);
  const typed = cleanText(given).trim();
  const summary = await subjectFor(planning, "Reword", memory.path, typed);
  if (typed === unescaped(memory.text)) return { summary, message: memoryMessages.sameWords() };
  const entry = {
    // The list shows a learned memory without its escapes, and saving it must not bring its markup to life.
    text: isSecondHand(memory) || memory.text !== unescaped(memory.text) ? inertMarkdown(typed) : typed,
    date: memory.date ?? localDate(planning.date),
    id: memory.id ?? memoryIdOf(planning.id),
    ...(memory.origin && { origin: memory.origin }),
  };
  await memories.rewrite(memory, writeEntry(entry));
  const moves = describeMoves(await memories.enforceLimits(entry.id));
  return { summary, message: sentences(memoryMessages.reworded({ path: memory.path }), moves) };
}

/** Moves a memory, with its heading and evidence, to a project's note. With no project, it then holds everywhere. */
export async function planMove(planning: Planning, id: string, to: Project | undefined): Promise<Plan> {
  const memories = new Memories(planning.overlay, planning.layout);
  const memory = await memoryWithId(planning, id);
  const summary = await subjectFor(planning, "Move", memory.path, memory.text);
  if (memory.project?.keys.join() === to?.keys.join()) {
    return { summary, message: memoryMessages.alreadyThere({ path: memory.path }) };
  }
  if (isPrivate(planning.settings, memory.path) || (await planning.exposure.keptFromRemote([memory.path])).size > 0) {
    throw new NotewellError("forbidden", memoryMessages.closedNote({ path: memory.path }));
  }
  // An agent's own word stays out of the notes that are always loaded.
  const path = await (to ? memories.noteFor(to) : memories.noteNamed(isOwnWord(memory.origin) ? "General" : "MEMORY"));
  await memories.remove(memory);
  await memories.add(path, [memory.item], memory.under);
  const arrived = (await memories.heldIn(path)).findLast(({ item }) => item === memory.item)!;
  const { text, date, origin } = arrived;
  if (to && date && !holdsIn(arrived.project, to)) {
    const id = arrived.id ?? memoryIdOf(planning.id);
    await memories.rewrite(arrived, writeEntry({ text, date, id, origin: `${origin}${MOVED}` }));
  }
  const moves = describeMoves(await memories.enforceLimits(memory.id));
  const message = to ? memoryMessages.movedToProject({ path }) : memoryMessages.movedToAll();
  return { summary, message: sentences(message, moves) };
}
