import { DAY_MS } from "../../../core/notes/dates.js";
import type { Project } from "../../../core/projects/project.js";
import type { Models } from "../../../kernel/ports/models.js";
import type { LearningService } from "../../learning/index.js";
import type { Session, Sessions } from "./sessions.js";
import { corrects, statesRule } from "./signs.js";

export interface NudgeDeps {
  now: () => Date;
  models: Pick<Models, "connection">;
  learning: Pick<LearningService, "isExcluded" | "hasLessonsWaiting">;
}

const PAUSE_MS = 60 * 60_000;

const SAVE_RULE =
  "The user has Notewell keep their lasting corrections and rules. If this message holds one, Notewell's remember tool saves it: one sentence in the user's own words, with their exact words as the quote. The same goes for later ones. One-off requests are not kept.";
const READ_WAITING =
  "Earlier conversations in this project have not been read for lessons yet, and the user relies on their agent for that. Once their first request is done, Notewell's next_conversation tool, given this folder as the project, returns one, and submit_lessons takes the result. Two are enough for today.";

/** With no model connected, the agent is the only reader that can tell what a conversation teaches. */
function reliesOnAgent({ models, learning }: NudgeDeps, folder: string | undefined): boolean {
  try {
    return !learning.isExcluded(folder) && !models.connection();
  } catch {
    // Damaged model settings are reported by `status`, and must not keep memory from the agent.
    return false;
  }
}

/** Asks the agent to save what the prompt teaches, if it sounds like a correction or a rule, at most once an hour. */
export function nudgeOnPrompt(deps: NudgeDeps, session: Session, prompt: string, folder: string | undefined): string[] {
  const isDue = deps.now().getTime() - (session.nudgedAt ?? 0) >= PAUSE_MS;
  const teaches = corrects(prompt, session.hasPrompted) || statesRule(prompt);
  return isDue && teaches && reliesOnAgent(deps, folder) ? [SAVE_RULE] : [];
}

/** Asks the agent to read the project's waiting conversations, at most once a day. */
export async function nudgeAtStart(
  deps: NudgeDeps,
  sessions: Sessions,
  project: Project | undefined,
  folder: string | undefined,
): Promise<string[]> {
  const key = project?.keys[0];
  if (!project || !key || deps.now().getTime() - sessions.askedAt(key) < DAY_MS || !reliesOnAgent(deps, folder)) {
    return [];
  }
  if (!(await deps.learning.hasLessonsWaiting(project).catch(() => false))) return [];
  sessions.markAsked(key);
  return [READ_WAITING];
}
