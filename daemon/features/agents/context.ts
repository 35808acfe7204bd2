import { Overlay, type VaultReader } from "../../core/changes/overlay.js";
import { projectName } from "../../core/conversations/project-name.js";
import { readEntry } from "../../core/memory/entry.js";
import { Memories } from "../../core/memory/memories.js";
import { citesOutside } from "../../core/memory/understanding.js";
import type { PrivacyPolicy } from "../../core/privacy/policy.js";
import type { PromptMatch } from "../../core/recall/for-prompt.js";
import { overridesInstructions } from "../../core/safety/screen.js";
import { redact } from "../../core/safety/secrets.js";
import { readSkillFile } from "../../core/skills/skill.js";
import { excerpt, readingLength } from "../../core/text/script.js";
import { isConflictCopy } from "../../core/vault/conflict-copy.js";
import { type Kind, Layout } from "../../core/vault/layout.js";
import { safeFileName } from "../../core/vault/paths.js";
import type { Settings } from "../../core/vault/settings.js";
import { clipped } from "../../kernel/model/material.js";
import type { NoteIndex } from "../../kernel/ports/note-index.js";
import type { Projects } from "../../kernel/ports/projects.js";
import type { VaultSettings } from "../../kernel/ports/settings.js";
import type { Input } from "../api.js";
import { shownPassage } from "../vault/index.js";
import { forAgent, memoryLine, memoryLines } from "./wording.js";

export interface ContextDeps {
  files: VaultReader;
  index: NoteIndex;
  projects: Projects;
  settings: VaultSettings;
  indexedSettings: () => Settings;
}

const MAX = { ofProject: 2500, onPrompt: 1350, memories: 5, passages: 2, skills: 2, ofPassage: 400 };
/** A prompt says what it wants at its start or its end, and what lies between was pasted. */
const PROMPT_LENGTH = 400;
/** Conversations are left out, because they repeat everyday requests and would match every prompt. */
const PROMPT_KINDS: Kind[] = ["note", "memory", "thought", "topic", "book", "skill"];

export async function contextFor(deps: ContextDeps, { prompt, folder }: Input<"agent/context">): Promise<string> {
  const lines = prompt === undefined ? await startingMemory(deps, folder) : await relatedToPrompt(deps, prompt);
  return lines.length === 0 ? "" : forAgent(lines.join("\n"));
}

/** What a conversation starts with: MEMORY.md, USER.md, and the newest memories of the project in this folder. */
export async function startingMemory(
  { files, settings }: Pick<ContextDeps, "files" | "settings">,
  folder: string | undefined,
): Promise<string[]> {
  const current = settings.read();
  const [overlay, layout] = [new Overlay(files), new Layout(current.folder)];
  const memories = new Memories(overlay, layout);
  const policy = settings.policy(current);
  const notes = await overlay.notesIn(layout.memory);
  const heldIn = async (name: string) => {
    const path = await memories.noteNamed(name);
    const held = notes.includes(path) && !isConflictCopy(path) ? await memories.heldIn(path) : [];
    return held.filter((memory) => policy.showsMemory(memory) && !overridesInstructions(memory.text));
  };
  const parts: [title: string, lines: string[]][] = [
    ["What the user has had remembered", memoryLines(await heldIn("MEMORY"))],
    ["About the user", memoryLines(await heldIn("USER"))],
  ];
  for (const name of projectsAt(folder)) {
    const known = await heldIn(name);
    if (known.length === 0) continue;
    let length = 0;
    const newest = known.toReversed().filter(({ text }) => (length += text.length) <= MAX.ofProject);
    const more =
      newest.length < known.length ? [`(${known.length - newest.length} older entries can be recalled.)`] : [];
    parts.push([`Known of the project ${name}`, [...memoryLines(newest.reverse()), ...more]]);
    break;
  }
  return parts.flatMap(([title, lines]) => (lines.length > 0 ? [`${title} (from Notewell):`, ...lines] : []));
}

/** The innermost name comes first, since an agent may be started in a folder below the project's. */
function projectsAt(folder = ""): string[] {
  const parts = folder.split(/[\\/]/);
  const names = parts.map((_, at) => projectName(parts.slice(0, parts.length - at).join("/")));
  const outside = names.indexOf(undefined);
  return names
    .slice(0, outside === -1 ? undefined : outside)
    .map((name) => safeFileName(name!))
    .filter((name) => !/^(?:|memory|user|general)$/i.test(name));
}

async function relatedToPrompt(deps: ContextDeps, given: string): Promise<string[]> {
  const { index, settings, indexedSettings } = deps;
  const prompt = clipped(given.trim(), PROMPT_LENGTH).replace("[… left out …]", "");
  if (readingLength(prompt) < 4) return [];
  const currentPolicy = () => settings.policy(indexedSettings());
  const candidates = await index.recallForPrompt(prompt, () => {
    const [{ layout }, policy] = [index, currentPolicy()];
    return ({ path, isHelp, isInboxRequest, isUntrusted }) =>
      !isHelp &&
      !isInboxRequest &&
      !isUntrusted &&
      PROMPT_KINDS.includes(layout.kindOf(path)) &&
      !policy.isPrivate(path) &&
      !isConflictCopy(path);
  });
  // The policy is read again, because a private folder may have moved since the search.
  const [{ layout }, policy] = [index, currentPolicy()];
  const found = candidates.filter(
    ({ note, passage }) =>
      !policy.isPrivate(note.path) && !overridesInstructions(passage.text) && !citesOutside(passage.text),
  );
  const ofKind = (kind: Kind) => found.filter(({ note }) => layout.kindOf(note.path) === kind);
  const [memories, skills] = [ofKind("memory"), ofKind("skill")];
  const others = found.filter((each) => !memories.includes(each) && !skills.includes(each));
  const lines = await Promise.all([
    ...memories.slice(0, MAX.memories).map((each) => memoryOf(deps, policy, each)),
    ...skills.slice(0, MAX.skills).map((each) => skillOf(deps, each)),
    ...others.slice(0, MAX.passages).map((each) => passageOf(deps, policy, each)),
  ]);
  const fitting: string[] = [];
  for (const line of lines) if (line && [...fitting, line].join("\n").length <= MAX.onPrompt) fitting.push(line);
  return fitting.length === 0
    ? []
    : ["The user's Notewell vault holds this, which may bear on the prompt:", ...fitting];
}

async function memoryOf(deps: ContextDeps, policy: PrivacyPolicy, found: PromptMatch): Promise<string | undefined> {
  const { files, index } = deps;
  const { note, passage } = found;
  const entry = readEntry(passage.text);
  const held = entry && (await new Memories(new Overlay(files), index.layout).heldIn(note.path));
  // The memory is shown with its heading, since "Force-push" means something else under "Never:".
  const memory = held?.find(({ start }) => start === passage.startLine - 1);
  if (!memory) return passageOf(deps, policy, found);
  if (!policy.showsMemory(memory)) return undefined;
  const line = memoryLine({ ...memory, text: excerpt(redact(policy.mask(memory.text, memory.path)), MAX.ofPassage) });
  return `- Memory in ${[note.title, memory.under].filter(Boolean).join(" › ").replace(/:$/, "")}: ${line}`;
}

async function skillOf({ files, index }: ContextDeps, { note }: PromptMatch): Promise<string> {
  const { description } = readSkillFile((await new Overlay(files).readable(note.path)) ?? "");
  return `- Skill ${index.layout.skillOf(note.path)}, which view_skill loads: ${excerpt(description, 200)}`;
}

async function passageOf(
  { files }: ContextDeps,
  policy: PrivacyPolicy,
  { note, passage }: PromptMatch,
): Promise<string | undefined> {
  const { startLine, date = note.date } = passage;
  const { text, agent, hasHighlight } =
    (await shownPassage(new Overlay(files), policy, { ...passage, path: note.path })) ?? {};
  if (text === undefined) return undefined;
  const facts = [date, agent && `written by ${agent}`, hasHighlight && "its quoted lines are not the user's words"];
  return `- ${note.path}, line ${startLine} (${facts.filter(Boolean).join(", ")}): ${excerpt(text, MAX.ofPassage)}`;
}
