import { type ArchivedConversation, readArchived } from "../../../core/conversations/read-archived.js";
import type { Skill } from "../../../core/skills/skill-store.js";
import { BUILT_IN_AGENTS, isFromConversation, type Use } from "../../../core/skills/uses.js";
import { isConflictCopy } from "../../../core/vault/conflict-copy.js";
import { fileNameOf, type VaultPath } from "../../../core/vault/paths.js";
import { Pace } from "../../../kernel/pace.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { eventIdOf, type Load, skillLoads } from "../../learning/index.js";
import type { HistoryDeps } from "./skill-files.js";
import { foldersOf, skillMoves } from "./skill-moves.js";

export type ArchivedLoad = Load & { conversation: ArchivedConversation };

/** An imported export can hold tens of thousands of conversations, and someone is waiting. */
const MAX_READ = 3000;
/** The archive gives the minute at which the agent's turn began, and its call to Notewell comes within that turn. */
const CALL_WITHIN_MS = { before: 60_000, after: 30 * 60_000 };

/** The newest archived conversations, newest first. Private ones are among them, so the caller must apply the policy. */
export async function* archivedTexts(view: VaultView): AsyncGenerator<{ path: VaultPath; text: string }> {
  const paths = (await view.overlay().notesIn(view.layout.conversations)).filter((path) => !isConflictCopy(path));
  // A conversation's name starts with its time.
  const newest = paths.map((path) => ({ path, name: fileNameOf(path) })).sort((a, b) => (a.name < b.name ? 1 : -1));
  const pace = new Pace();
  for (const { path } of newest.slice(0, MAX_READ)) {
    const text = await view.overlay().readable(path);
    if (text !== undefined) yield { path, text };
    if (pace.isDue) await pace.pause();
  }
}

/** Every name that the skill has had. */
export async function namesOf(deps: HistoryDeps, view: VaultView, skill: Skill): Promise<string[]> {
  return [...new Set(foldersOf(await skillMoves(deps, view.layout, [skill]), skill).map(fileNameOf))];
}

/** The conversations that loaded the skill under any of these names, newest first. Each load has the name of its time. */
export async function* loadsOf(view: VaultView, skill: Skill, names: string[]): AsyncGenerator<ArchivedLoad> {
  const asNamed = names.map((name) => ({ ...skill, name }));
  for await (const { path, text } of archivedTexts(view)) {
    const folded = text.toLowerCase();
    if (!names.some((name) => folded.includes(name.toLowerCase()))) continue;
    const conversation = readArchived(path, text);
    for (const load of skillLoads(conversation, asNamed)) yield { ...load, conversation };
  }
}

/** Finds the conversation of each use. The log names none, so the links are derived from the archive on this device. */
export async function loadsByUse(loads: AsyncIterable<ArchivedLoad>, uses: Use[]): Promise<Map<Use, ArchivedLoad>> {
  const found = new Map<Use, ArchivedLoad>();
  const open = new Set(uses.filter(({ agent = "" }) => !Object.values(BUILT_IN_AGENTS).includes(agent)));
  if (open.size === 0) return found;
  for await (const load of loads) {
    const ids = (["use", "feedback"] as const).map((type) => eventIdOf(type, load.conversation, load.skill.name));
    const call = load.isCounted ? callDuring(load, [...open]) : undefined;
    for (const use of open) {
      if (use !== call && !ids.includes(use.id ?? "")) continue;
      found.set(use, load);
      open.delete(use);
    }
    if (open.size === 0) break;
  }
  return found;
}

/** A load through Notewell's own tool was counted before its conversation was archived, so only the time connects them. */
function callDuring({ turn }: ArchivedLoad, uses: Use[]): Use | undefined {
  return uses.find((use) => {
    const delay = Date.parse(use.at) - Date.parse(turn.time);
    return !isFromConversation(use) && delay >= -CALL_WITHIN_MS.before && delay <= CALL_WITHIN_MS.after;
  });
}
