import { readArchived } from "../../../core/conversations/read-archived.js";
import { NotewellError } from "../../../core/errors.js";
import { keyWords } from "../../../core/gate/wording.js";
import type { Skill } from "../../../core/skills/skill-store.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import { clipped } from "../../../kernel/model/material.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { SkillsDeps } from "../deps.js";
import { type ArchivedLoad, loadsOf, namesOf } from "../history/conversations.js";
import type { HistoryDeps } from "../history/skill-files.js";
import { readNote, type ReadNoteDeps } from "../read-note.js";
import { keptRequests, requestKey, type RunRequest } from "../runs/kept-requests.js";

export type RequestDeps = HistoryDeps & ReadNoteDeps & Pick<SkillsDeps, "state">;

export interface PastRequest extends RunRequest {
  source: "run" | "conversation" | "given";
  at?: string;
  conversation?: VaultPath;
}

const MAX_CHARACTERS = 8000;
/** A shorter turn, such as "Yes, go ahead", only answers the agent, and the request came before it. */
const MIN_KEY_WORDS = 3;
const MAX_TURNS = 3;

/** The skill's latest different requests, from runs and from conversations, newest first. None of them is private. */
export async function recentRequests(deps: RequestDeps, view: VaultView, skill: Skill, limit: number) {
  const names = await namesOf(deps, view, skill);
  const found = new Map<string, PastRequest>();
  for await (const load of loadsOf(view, skill, names)) {
    const request = await requestBefore(deps, view, load);
    if (request && !found.has(requestKey(request))) found.set(requestKey(request), request);
    if (found.size === limit) break;
  }
  for (const kept of keptRequests(deps, names)) {
    if (kept.path === undefined || (await textForModel(deps, view, kept.path)) !== undefined) {
      found.set(requestKey(kept), { ...kept, source: "run" });
    }
  }
  const timeOf = ({ at = "" }: PastRequest) => Date.parse(at) || 0;
  return [...found.values()].sort((a, b) => timeOf(b) - timeOf(a)).slice(0, limit);
}

/** Undefined for a note that is private or gone. */
async function textForModel(deps: ReadNoteDeps, view: VaultView, path: VaultPath): Promise<string | undefined> {
  try {
    const note = await readNote(deps, view, path);
    return note.path === path ? note.text : undefined;
  } catch (error) {
    if (error instanceof NotewellError) return undefined;
    throw error;
  }
}

async function requestBefore(
  deps: ReadNoteDeps,
  view: VaultView,
  load: ArchivedLoad,
): Promise<PastRequest | undefined> {
  const { path, isOffRecord, project } = load.conversation;
  if (isOffRecord || deps.learning.isExcluded(project)) return undefined;
  const { turns } = readArchived(path, (await textForModel(deps, view, path)) ?? "");
  const earlier = turns.slice(0, turns.findIndex(({ id }) => id === load.turn.id) + 1);
  const said = earlier.filter(({ role, text }) => role === "user" && text.trim() !== "").slice(-MAX_TURNS);
  const start = said.findLastIndex(({ id, text }) => id === load.turn.id || keyWords(text).size >= MIN_KEY_WORDS);
  const text = said
    .slice(Math.max(0, start))
    .map((turn) => turn.text.trim())
    .join("\n\n");
  if (text === "") return undefined;
  return { source: "conversation", at: load.turn.time, conversation: path, text: clipped(text, MAX_CHARACTERS) };
}
