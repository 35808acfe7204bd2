import * as z from "zod";
import { readArchived } from "../../../core/conversations/read-archived.js";
import { NotewellError } from "../../../core/errors.js";
import { english } from "../../../core/i18n.js";
import { located } from "../../../core/memory/scope.js";
import { holdsIn, type Project } from "../../../core/projects/project.js";
import { shortHash } from "../../../core/text/hash.js";
import { count } from "../../../core/text/script.js";
import type { State } from "../../../kernel/ports/state.js";
import type { RunReport } from "../../../kernel/run-report.js";
import { SeenSkills } from "../../../kernel/seen-skills.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { LearningLock } from "../lock.js";
import { DISTIL } from "../prompts/conversation.js";
import type { Proposals } from "../proposals.js";
import type { LearningRecords } from "../records.js";
import type { RemotePrivacy } from "../remote-privacy.js";
import type { SubmittedLessons } from "../service.js";
import { type ConversationChunk, turnsOf } from "./conversation-chunk.js";
import type { ConversationLearner } from "./conversation-learner.js";
import { distilled, distilQuestion } from "./distil.js";
import type { LessonHistory } from "./lesson-history.js";
import { visibleKnowledge } from "./visible-knowledge.js";

/** Chunks are short, because they all stay in the agent's context, and Claude Code cuts a reply at 25,000 tokens. */
const CHUNK_LENGTH = 20_000;
const NO_LESSONS = { memories: [], observations: [], patches: [], skills: [] };
/** The start hook must be quick, so it looks at no more than this many waiting conversations. */
const MAX_LOOKED_AT = 30;
const ASKS_TO_LEARN = /\b(?:learn|lessons?)\b|next_conversation|学习/i;

interface AgentDistillingDeps {
  state: State;
  records: LearningRecords;
  privacy: RemotePrivacy;
  lessonHistory: LessonHistory;
  proposals: Proposals;
  conversations: ConversationLearner;
  lock: LearningLock;
}

/** Lets an agent read the queued conversations in place of a connected model. Its replies are for agents, so English. */
export class AgentDistilling {
  constructor(private readonly deps: AgentDistillingDeps) {}

  /** An agent that works in a project gets only its conversations, and those of no project. */
  async nextConversation(view: VaultView, report: RunReport, project: Project | undefined): Promise<string> {
    const { lock, records, conversations } = this.deps;
    await this.requireAllowed(report);
    return lock.run(async () => {
      let elsewhere = 0;
      for (const key of this.newestFirst()) {
        let chunk: ConversationChunk | undefined;
        while (records.queue.read().notes[key]) {
          chunk = await conversations.nextChunk(key, CHUNK_LENGTH, view);
          if (chunk && isWorthReading(chunk)) break;
          conversations.markRead(key, chunk);
          chunk = undefined;
        }
        if (!chunk) continue;
        if (project && !holdsIn(await located(view.overlay(), chunk.conversation.repository), project)) {
          elsewhere++;
          continue;
        }
        const task = await this.taskFor(key, view);
        if (!task) continue;
        const answer = `Do not reply with that object: pass it to submit_lessons as "lessons", with the ticket "${task.ticket}".`;
        return [DISTIL, task.question.prompt, answer].join("\n\n");
      }
      const others = `No conversation is waiting in this project. Waiting for an agent in another: ${elsewhere}.`;
      return elsewhere === 0 ? "No conversation is waiting." : others;
    });
  }

  async hasLessonsWaiting(view: VaultView, project: Project): Promise<boolean> {
    for (const path of this.newestFirst().slice(0, MAX_LOOKED_AT)) {
      const conversation = readArchived(path, (await view.overlay().readable(path)) ?? "");
      const { isOffRecord, turns } = conversation;
      const owner = await located(view.overlay(), conversation.repository);
      if (isOffRecord || view.policy.isPrivate(path) || !owner || !holdsIn(owner, project)) continue;
      if (turns.filter(({ role }) => role === "user").length > 1) return !(await this.deps.privacy.hold());
    }
    return false;
  }

  submitLessons(
    agent: string,
    { ticket, lessons, final }: SubmittedLessons,
    view: VaultView,
    report: RunReport,
  ): Promise<string> {
    const { lock, records, conversations } = this.deps;
    const answer = distilled.safeParse({ ...NO_LESSONS, ...lessons });
    if (!answer.success) {
      throw new NotewellError(
        "invalid",
        `The lessons are not of the shape asked for:\n${z.prettifyError(answer.error)}`,
      );
    }
    return lock.run(async () => {
      await this.requireAllowed(report);
      const queue = () => Object.keys(records.queue.read().notes);
      const key = queue().find((each) => ticket.startsWith(`${shortHash(each)}-`));
      const task = key === undefined ? undefined : await this.taskFor(key, view);
      if (key === undefined || task?.ticket !== ticket) {
        throw new NotewellError(
          "conflict",
          "That conversation was read already, or has changed since. Call next_conversation.",
        );
      }
      const { proposals: read, ...others } = task.question.read(answer.data);
      const proposals = read.map((proposal) => ({ ...proposal, agent }));
      const faults = final ? [] : await this.deps.proposals.dryRun(proposals, view);
      if (faults.length > 0) {
        const advice =
          "Mend an item only if the conversation truly supports it, and submit all again with final: true.";
        throw new NotewellError(
          "invalid",
          `Nothing was written, since these would be refused:\n- ${faults.join("\n- ")}\n${advice}`,
        );
      }
      await conversations.saveLessons(task.chunk, task.known, { ...others, proposals }, view, report);
      conversations.markRead(key, task.chunk);
      const verdicts = report.learned.map(
        ({ state, summary, reason }) => `- ${state}: ${english(summary)}${reason ? ` (${english(reason)})` : ""}`,
      );
      return [...verdicts, `Still waiting: ${count(queue().length, "conversation")}.`].join("\n");
    });
  }

  private newestFirst(): string[] {
    const waiting = Object.entries(this.deps.records.queue.read().notes);
    return waiting.sort(([, a], [, b]) => b.at - a.at).map(([key]) => key);
  }

  private async requireAllowed(report: RunReport): Promise<void> {
    if (await this.deps.privacy.allowsLearning(report)) return;
    throw new NotewellError("conflict", `${english(report.notices.at(-1) ?? "")} Only the user may do that.`);
  }

  /** The ticket identifies the turns and the numbered memories that were shown, so nothing is kept between two calls. */
  private async taskFor(key: string, view: VaultView) {
    const { conversations, lessonHistory } = this.deps;
    const chunk = await conversations.nextChunk(key, CHUNK_LENGTH, view);
    if (!chunk) return undefined;
    const owner = await located(view.overlay(), chunk.conversation.repository);
    const visible = await visibleKnowledge(lessonHistory, view);
    const skills = await new SeenSkills(this.deps.state, view.overlay()).onlySeen(visible.skills);
    const known = { ...visible, skills, memories: visible.memories.filter(({ project }) => holdsIn(project, owner)) };
    const question = distilQuestion(chunk, known, conversations.openObservations(view));
    return { chunk, known, question, ticket: [shortHash(key), turnsOf(chunk).length, question.version].join("-") };
  }
}

/** A conversation in which an agent did nothing but read other conversations has nothing of its own to learn from. */
function isWorthReading(chunk: ConversationChunk): boolean {
  const turns = turnsOf(chunk);
  const hasReadOthers = turns.some(({ text }) => text.includes("next_conversation"));
  return turns.some(({ role, text }) => role === "user" && !(hasReadOthers && ASKS_TO_LEARN.test(text)));
}
