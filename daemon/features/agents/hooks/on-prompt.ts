import { Memories, type Memory } from "../../../core/memory/memories.js";
import { citesOutside } from "../../../core/memory/understanding.js";
import { readProperties } from "../../../core/notes/properties.js";
import type { PrivacyPolicy } from "../../../core/privacy/policy.js";
import { holdsIn, projectIn } from "../../../core/projects/project.js";
import type { PromptMatch } from "../../../core/recall/for-prompt.js";
import { overridesInstructions } from "../../../core/safety/screen.js";
import { redact } from "../../../core/safety/secrets.js";
import { isOfferedIn } from "../../../core/skills/scope.js";
import { readSkillFile } from "../../../core/skills/skill.js";
import { shortHash } from "../../../core/text/hash.js";
import { linesOf } from "../../../core/text/lines.js";
import { excerpt } from "../../../core/text/script.js";
import { isConflictCopy } from "../../../core/vault/conflict-copy.js";
import type { Kind } from "../../../core/vault/layout.js";
import { noteNameOf, type VaultPath } from "../../../core/vault/paths.js";
import type { Settings } from "../../../core/vault/settings.js";
import type { NoteIndex } from "../../../kernel/ports/note-index.js";
import type { State } from "../../../kernel/ports/state.js";
import { SeenSkills } from "../../../kernel/seen-skills.js";
import { shownPassage } from "../../vault/index.js";
import { givenKeyOf, memoryLine } from "../wording.js";
import { matchBySubject } from "./by-subject.js";
import type { Scope, ScopeDeps } from "./scope.js";
import { asksGeneralKnowledge } from "./signs.js";

export type PromptDeps = ScopeDeps & { state: State; index: NoteIndex; indexedSettings: () => Settings };

/** One line for the agent, and the key by which the conversation is known to have had it. */
export interface Item {
  key: string;
  line: string;
}

const MAX = { onPrompt: 1350, memories: 5, skills: 2, passages: 2, ofPassage: 400 };
/** Conversations are left out, because they repeat everyday requests and would match every prompt. */
const PROMPT_KINDS: Kind[] = ["note", "memory", "thought", "topic", "book", "skill"];
/** A question that any textbook answers needs a memory only if it matches this strongly. */
const GENERAL_QUESTION_BAR = 1.6;

/** What bears on the prompt and is not among the `given` keys, most relevant first. */
export async function relatedToPrompt(
  deps: PromptDeps,
  scope: Scope,
  prompt: string,
  given: string[],
): Promise<Item[]> {
  const { index, settings, indexedSettings } = deps;
  const currentPolicy = () => settings.policy(indexedSettings());
  const all = await new Memories(scope.overlay, scope.layout).all();
  const byPlace = new Map(scope.memories.map((memory) => [placeOf(memory), memory]));
  const hidden = all.filter((memory) => !byPlace.has(placeOf(memory)));
  const [open, mixed] = [new Set(scope.memories.map(({ path }) => path)), new Set(hidden.map(({ path }) => path))];
  const candidates = await index.recallForPrompt(prompt, () => {
    const [{ layout }, policy] = [index, currentPolicy()];
    return ({ path, isHelp, isInboxRequest, isUntrusted }) =>
      (open.has(path) || !mixed.has(path)) &&
      !isHelp &&
      !isInboxRequest &&
      !isUntrusted &&
      PROMPT_KINDS.includes(layout.kindOf(path)) &&
      !policy.isPrivate(path) &&
      !isConflictCopy(path);
  });
  // The policy is read again, because a private folder may have moved since the search.
  const [{ layout }, policy] = [index, currentPolicy()];
  const strengths = matchBySubject(prompt, scope.memories);
  const bar = asksGeneralKnowledge(prompt) ? GENERAL_QUESTION_BAR : 1;
  const [skills, passages]: [Item[], Item[]] = [[], []];
  for (const match of candidates) {
    const { note, passage, strength } = match;
    if (policy.isPrivate(note.path) || overridesInstructions(passage.text) || citesOutside(passage.text)) continue;
    const [kind, memory] = [layout.kindOf(note.path), byPlace.get(placeOf({ ...note, start: passage.startLine - 1 }))];
    if (memory) {
      if (strength >= bar) strengths.set(memory, strength / bar + (strengths.get(memory) ?? 0));
    } else if (kind === "skill") {
      if (skills.length < MAX.skills) skills.push(...(await skillOf(deps, scope, note.path)));
    } else if (passages.length < MAX.passages) {
      // A summary may rest on any entry of its note, so all of them must hold here.
      const holds =
        kind !== "memory" || (!mixed.has(note.path) && !passage.values && (await noteHolds(scope, note.path)));
      if (holds) passages.push(...(await passageOf(scope, policy, match)));
    }
  }
  const rankOf = (memory: Memory) => strengths.get(memory)! + scope.repeatsOf(memory);
  const memories = [...strengths.keys()]
    .filter((memory) => policy.showsMemory(memory) && !citesOutside(memory.item))
    .sort((a, b) => rankOf(b) - rankOf(a))
    .slice(0, MAX.memories)
    .map((memory) => memoryItem(policy, memory));

  const fitting: Item[] = [];
  for (const item of [...memories, ...skills, ...passages].filter(({ key }) => !given.includes(key))) {
    if ([...fitting, item].map(({ line }) => line).join("\n").length <= MAX.onPrompt) fitting.push(item);
  }
  return fitting;
}

const placeOf = ({ path, start }: Pick<Memory, "path" | "start">) => `${path}:${start}`;

async function noteHolds({ overlay, project }: Scope, path: VaultPath): Promise<boolean> {
  const { values } = readProperties(linesOf((await overlay.readable(path)) ?? ""));
  return holdsIn(projectIn(values, noteNameOf(path)), project);
}

/** The memory is shown with its heading, since "Force-push" means something else under "Never:". */
export function memoryItem(policy: PrivacyPolicy, memory: Memory, maxLength = MAX.ofPassage): Item {
  const text = excerpt(redact(policy.mask(memory.text, memory.path)), maxLength);
  const place = [noteNameOf(memory.path), memory.under].filter(Boolean).join(" › ").replace(/:$/, "");
  return { key: givenKeyOf(memory), line: `- Memory in ${place}: ${memoryLine({ ...memory, text })}` };
}

async function skillOf({ state }: PromptDeps, { overlay, layout, project }: Scope, path: VaultPath): Promise<Item[]> {
  if (await new SeenSkills(state, overlay).hides(layout, path)) return [];
  const skill = readSkillFile((await overlay.readable(path)) ?? "");
  if (!isOfferedIn(skill, project)) return [];
  const line = `- Skill ${layout.skillOf(path)}, which view_skill loads: ${excerpt(skill.description, 200)}`;
  return [{ key: shortHash(line), line }];
}

async function passageOf({ overlay }: Scope, policy: PrivacyPolicy, { note, passage }: PromptMatch): Promise<Item[]> {
  const { startLine, date = note.date } = passage;
  const { text, agent, hasHighlight } = (await shownPassage(overlay, policy, { ...passage, path: note.path })) ?? {};
  if (text === undefined) return [];
  const facts = [date, agent && `written by ${agent}`, hasHighlight && "its quoted lines are not the user's words"];
  const source = `${note.path}, line ${startLine} (${facts.filter(Boolean).join(", ")})`;
  return [{ key: shortHash(note.path, text), line: `- ${source}: ${excerpt(text, MAX.ofPassage)}` }];
}
