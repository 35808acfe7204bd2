import { isOwnWord } from "../../../core/memory/entry.js";
import { isAlwaysLoaded, isCatchAll, type Memory } from "../../../core/memory/memories.js";
import type { Project } from "../../../core/projects/project.js";
import { readingLength } from "../../../core/text/script.js";
import { noteNameOf } from "../../../core/vault/paths.js";
import { memoryLine, sentenceOf } from "../wording.js";
import { byImportance, isRule } from "./rank.js";
import { type Scope, scopeOf, type ScopeDeps } from "./scope.js";

/** The reading length of a project's memories, and of the rules that overflowed MEMORY.md and USER.md. */
const MAX = { ofProject: 4500, ofOverflow: 1200 };

/** The part of the room that is divided equally among the notes. */
const RESERVED = 0.3;

export interface Room {
  /** What is left of the agent's limit, in the unit of `sizeOf`. */
  size: number;
  sizeOf: (text: string) => number;
}

/** What a conversation starts with, rules first. If it does not all fit, the least important memories are left out. */
export function startingMemory(
  scope: Scope,
  lineOf: (memory: Memory) => string,
  room: Room = { size: Infinity, sizeOf: () => 0 },
  isNew: (memory: Memory) => boolean = () => true,
): { lines: string[]; given: Memory[] } {
  const { memories, project, repeatsOf } = scope;
  const isLoaded = ({ path }: Memory) => isAlwaysLoaded(noteNameOf(path));
  const isBinding = (memory: Memory) => repeatsOf(memory) > 0 || (isRule(memory) && !isOwnWord(memory.origin));
  const own = memories.filter((memory) => memory.project && !isLoaded(memory));
  const overflow = memories.filter(
    (memory) =>
      !memory.project && !isLoaded(memory) && isBinding(memory) && (isCatchAll(memory.path) || repeatsOf(memory) > 0),
  );
  const loaded = memories.filter(isLoaded);
  const lengthOf = ({ text }: Memory) => readingLength(text);
  const wanted = [
    ...loaded,
    ...fitting(byImportance(own, repeatsOf), MAX.ofProject, lengthOf),
    ...fitting(byImportance(overflow, repeatsOf), MAX.ofOverflow, lengthOf),
  ];

  const name = project?.name ?? "";
  const parts: [title: string, holds: (memory: Memory) => boolean][] = [
    ["The user's standing rules", (memory) => !memory.project && isBinding(memory)],
    [`Rules and decisions of the project ${name}`, (memory) => !!memory.project && isBinding(memory)],
    ["Known of the user and their work", (memory) => !memory.project && !isBinding(memory)],
    [`Known of the project ${name}`, (memory) => !!memory.project && !isBinding(memory)],
  ];
  const titled = (title: string) => `${title} (from Notewell):`;
  const more = (count: number) => `(${count} more did not fit here. Notewell's recall tool finds them.)`;
  const frame = room.sizeOf([...parts.map(([title]) => titled(title)), more(memories.length), ""].join("\n"));
  const sizeOf = (memory: Memory) => room.sizeOf(`- ${lineOf(memory)}\n`);
  // Each note keeps a small share of the room, so that a long one does not push another out altogether.
  const ranked = byImportance(wanted, repeatsOf);
  const notes = [...new Set(ranked.map(({ path }) => path))];
  const share = (RESERVED * (room.size - frame)) / notes.length;
  const reserved = notes.flatMap((note) =>
    fitting(
      ranked.filter(({ path }) => path === note),
      share,
      sizeOf,
    ),
  );
  const given = new Set(fitting([...new Set([...reserved, ...ranked])], room.size - frame, sizeOf));

  const inOrder = memories
    .filter((memory) => given.has(memory) && isNew(memory))
    .sort((a, b) => repeatsOf(b) - repeatsOf(a));
  const lines = parts.flatMap(([title, holds]) => {
    const held = inOrder.filter(holds).map((memory) => `- ${lineOf(memory)}`);
    return held.length > 0 ? [titled(title), ...held] : [];
  });
  const left = loaded.length + own.length + overflow.length - given.size;
  return { lines: left > 0 && lines.length > 0 ? [...lines, more(left)] : lines, given: inOrder };
}

/** The same memories for an agent that asks, with the dates and ids that it needs in order to correct one. */
export async function shortMemory(deps: ScopeDeps, project: Project | undefined): Promise<string[]> {
  const lineOf = (memory: Memory) => memoryLine({ ...memory, text: sentenceOf(memory) });
  return startingMemory(await scopeOf(deps, project), lineOf).lines;
}

/** One memory that is too long does not keep out the shorter ones after it. */
function fitting(memories: Memory[], room: number, sizeOf: (memory: Memory) => number): Memory[] {
  return memories.filter((memory) => {
    const size = sizeOf(memory);
    if (size > room) return false;
    room -= size;
    return true;
  });
}
