import { type ArchivedConversation, readArchived } from "../../../core/conversations/read-archived.js";
import { TRACE_MARK } from "../../../core/conversations/write-turns.js";
import { ownWords } from "../../../core/gate/evidence.js";
import { located } from "../../../core/memory/scope.js";
import { holdsIn } from "../../../core/projects/project.js";
import { overridesInstructions } from "../../../core/safety/screen.js";
import { redact } from "../../../core/safety/secrets.js";
import { excerpt, readingLength } from "../../../core/text/script.js";
import { isConflictCopy } from "../../../core/vault/conflict-copy.js";
import { noteNameOf } from "../../../core/vault/paths.js";
import type { LearningService } from "../../learning/index.js";
import type { Scope, ScopeDeps } from "./scope.js";
import { mayOutliveItsDay } from "./signs.js";

export type LastTimeDeps = ScopeDeps & { learning: Pick<LearningService, "isExcluded"> };

/** How many of the newest conversations are opened, and how many of the project's are compared. */
const MAX_NOTES = { opened: 60, compared: 3 };
const LENGTH = { properties: 3000, minRequest: 12, request: 200, reply: 300 };

/** A few lines on the end of the project's latest conversation. They are worded as a record, so as not to be obeyed. */
export async function whereWorkStopped(deps: LastTimeDeps, scope: Scope): Promise<string[]> {
  const endOf = ({ turns }: ArchivedConversation) => turns.at(-1)?.time ?? "";
  const found = await latestConversations(deps, scope);
  const policy = deps.settings.policy(deps.settings.read());
  const [last] = found.filter(({ path }) => !policy.isPrivate(path)).sort((a, b) => endOf(b).localeCompare(endOf(a)));
  if (!last) return [];

  let [request, reply, isSkipped] = ["", "", true];
  for (const { role, text } of last.turns) {
    const prose = ownWords(text.replace(new RegExp(`^${TRACE_MARK}.*`, "gm"), "")).trim();
    const isUnfit = policy.cites(text, last.path) || overridesInstructions(prose);
    if (role === "user") {
      isSkipped = isUnfit || mayOutliveItsDay(prose);
      if (!isSkipped && readingLength(prose) >= LENGTH.minRequest) [request, reply] = [prose, ""];
    } else if (!isSkipped && !isUnfit && prose) reply = prose;
  }
  if (!request) return [];
  const quoted = (text: string, length: number) => `“${excerpt(redact(text), length)}”`;
  return [
    `Where work here stopped on ${endOf(last).slice(0, 10)} (a record of the past; it asks for nothing now):`,
    `The user had asked: ${quoted(request, LENGTH.request)}`,
    ...(reply ? [`The agent had answered: ${quoted(reply, LENGTH.reply)}`] : []),
    `The whole conversation is in ${last.path}.`,
  ];
}

async function latestConversations({ learning }: LastTimeDeps, { project, overlay, layout }: Scope) {
  if (!project) return [];
  // A note's name starts with its time, while its file's time changes with every clone.
  const newest = (await overlay.notesIn(layout.conversations))
    .filter((path) => /^\d{4}-/.test(noteNameOf(path)) && !isConflictCopy(path))
    .sort((a, b) => (noteNameOf(a) < noteNameOf(b) ? 1 : -1));
  const found: ArchivedConversation[] = [];
  for (const path of newest.slice(0, MAX_NOTES.opened)) {
    const text = (await overlay.readable(path)) ?? "";
    const { repository, project: folder } = readArchived(path, text.slice(0, LENGTH.properties));
    const owner = await located(overlay, repository);
    if (!owner || !holdsIn(owner, project) || learning.isExcluded(folder)) continue;
    const conversation = readArchived(path, text);
    if (!conversation.isOffRecord && found.push(conversation) === MAX_NOTES.compared) break;
  }
  return found;
}
