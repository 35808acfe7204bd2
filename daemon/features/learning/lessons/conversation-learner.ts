import * as z from "zod";
import { type ArchivedConversation, readArchived } from "../../../core/conversations/read-archived.js";
import type { DryRun, Proposal } from "../../../core/gate/proposal.js";
import { Memories } from "../../../core/memory/memories.js";
import type { SkillEvent } from "../../../core/skills/uses.js";
import { noteNameOf } from "../../../core/vault/paths.js";
import { pricesOf } from "../../../kernel/model/prices.js";
import { lengthThatFits } from "../../../kernel/model/window.js";
import { Pace } from "../../../kernel/pace.js";
import type { Model } from "../../../kernel/ports/model.js";
import type { RunReport } from "../../../kernel/run-report.js";
import { requireRunning } from "../../../kernel/stopping.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { ArchiveIndex } from "../archive/archive-index.js";
import type { LearningDeps, SetProgress } from "../deps.js";
import type { LearningLock } from "../lock.js";
import { learningMessages } from "../messages.js";
import { backlogHold } from "../model/backlog.js";
import { chunkLengthFor } from "../model/estimate.js";
import type { ModelWork } from "../model/model-work.js";
import { type PaidSteps, stepHash } from "../model/paid-steps.js";
import type { Proposals } from "../proposals.js";
import type { LearningRecords } from "../records.js";
import type { RemotePrivacy } from "../remote-privacy.js";
import { chunkFrom, type ConversationChunk, shownLength, turnsOf } from "./conversation-chunk.js";
import { loadsIn } from "./count-loads.js";
import { distil, type Distilled, isWorthReading, lessons } from "./distil.js";
import type { ExistingKnowledge } from "./existing-knowledge.js";
import { explicitLessons } from "./explicit.js";
import type { LessonHistory } from "./lesson-history.js";
import { retract } from "./retractions.js";
import { isUnanswered, vetoes, withSecondOpinions } from "./second-opinion.js";
import { lessonsByRule } from "./rules/lessons-by-rule.js";
import { placedAmong } from "./rules/place-lesson.js";
import { visibleKnowledge } from "./visible-knowledge.js";

const MAX_OBSERVATIONS = 30;

interface ConversationDeps extends Pick<
  LearningDeps,
  "now" | "models" | "skills" | "stopping" | "platform" | "writes"
> {
  records: LearningRecords;
  archive: ArchiveIndex;
  privacy: RemotePrivacy;
  lessonHistory: LessonHistory;
  proposals: Proposals;
  lock: LearningLock;
  setProgress: SetProgress;
}

/** Works through the queue of archived conversations, first by rules and then with a model. */
export class ConversationLearner {
  constructor(private readonly deps: ConversationDeps) {}

  /** Learns what needs no model, oldest conversation first. The caller must hold the learning lock. */
  async learnByRules(view: VaultView, report: RunReport): Promise<void> {
    const { records, archive, models, now, stopping, setProgress } = this.deps;
    const waiting = Object.entries(records.queue.read().notes).filter(([, { rulesFrom }]) => rulesFrom);
    if (waiting.length === 0) return;
    await view.followPrivate();
    await archive.refresh(view.layout);
    const skills = await view.skills().all();
    const [done, gone, pace] = [[] as string[], [] as string[], new Pace()];
    const events: SkillEvent[] = [];
    try {
      for (const [key, { rulesFrom }] of waiting.sort(([, a], [, b]) => a.at - b.at)) {
        requireRunning(stopping);
        setProgress({ task: "learning", done: done.length, total: waiting.length });
        const [conversation, at] = (await this.locate(key, rulesFrom!, view)) ?? [];
        const loads = conversation && loadsIn(conversation, at!, skills, now());
        events.push(...(loads?.events ?? []));
        const found = conversation ? lessonsByRule(conversation, at!, skills) : [];
        const pitfalls = loads?.pitfalls ?? [];
        // A correction that is put to the user as a skill's pitfall need not be put to them as a memory too.
        const isAskedTwice = (each: Proposal) =>
          each.kind === "memory" &&
          each.isDoubtful &&
          pitfalls.some(({ evidence }) => evidence[0]?.block === each.evidence[0]?.block);
        for (const proposal of [...found.filter((each) => !isAskedTwice(each)), ...pitfalls]) {
          // A connected model makes the better edit to a skill, and spares the user the review of a doubtful lesson.
          const isForModel = proposal.kind === "patch" || (proposal.kind === "memory" && proposal.isDoubtful);
          if (!isForModel || !models.connection()) await this.proposeByRule(proposal, conversation!, view, report);
        }
        (conversation ? done : gone).push(key);
        if (pace.isDue) await pace.pause();
      }
    } finally {
      if (events.length > 0) await this.deps.skills.countEvents(events);
      records.queue.update(({ notes }) => {
        for (const key of done) delete notes[key]?.rulesFrom;
        for (const key of gone) delete notes[key];
      });
    }
  }

  /** Has the model read conversations, newest first, for as long as it can. The lock is released between chunks. */
  async learnByModel(work: ModelWork, view: VaultView, report: RunReport): Promise<void> {
    const { records, lock, setProgress } = this.deps;
    const queue = () => records.queue.read().notes;
    const held = backlogHold(Object.values(queue()), work.connection);
    if (held) report.addNotice(learningMessages.backlogWaits({ reason: held }));
    const keys = Object.entries(queue())
      .filter(([key, { isApproved }]) => (isApproved || !held) && work.isDue(key))
      .sort(([, a], [, b]) => b.at - a.at)
      .map(([key]) => key);
    for (const [done, key] of keys.entries()) {
      setProgress({ task: "learning", done, total: keys.length });
      while (queue()[key] && !work.isStopped && (await lock.run(() => this.readNextChunk(work, key, view, report))));
    }
  }

  /** Returns nothing if the note is gone or must not be read. */
  async nextChunk(key: string, maxLength: number, view: VaultView): Promise<ConversationChunk | undefined> {
    await view.followPrivate();
    await this.deps.archive.refresh(view.layout);
    const found = await this.locate(key, this.deps.records.queue.read().notes[key]!.modelFrom, view);
    return found && chunkFrom(...found, maxLength);
  }

  /** With no chunk, the whole conversation leaves the queue. */
  markRead(key: string, chunk: ConversationChunk | undefined): void {
    const rest = chunk?.conversation.turns.slice(chunk.end) ?? [];
    const length = rest.reduce((sum, turn) => sum + shownLength(turn), 0);
    this.deps.records.queue.update(({ notes }) => {
      if (rest[0]) notes[key] = { ...notes[key]!, modelFrom: rest[0].id, length };
      else delete notes[key];
    });
  }

  /** The unconfirmed observations, except those from a conversation that has since been made private. */
  openObservations({ policy }: VaultView): Distilled["observations"] {
    const { observations } = this.deps.records.progress.read();
    return observations.filter(({ evidence }) => !evidence.some(({ path }) => policy.isPrivate(path)));
  }

  async saveLessons(
    chunk: ConversationChunk,
    known: ExistingKnowledge,
    { proposals, observations, retractions }: Distilled,
    view: VaultView,
    report: RunReport,
  ): Promise<void> {
    await retract(this.deps, chunk, { retractions, proposals }, view, report);
    if (proposals.some(isUnanswered)) report.addNotice(learningMessages.notChecked());
    const patched = new Set<string>();
    const confirmed: string[] = [];
    for (const proposal of proposals) {
      if ((await this.deps.proposals.propose(proposal, view, report))?.state === "refused") continue;
      if (proposal.kind === "patch") patched.add(proposal.name);
      if (proposal.kind === "memory" && proposal.type === "profile") confirmed.push(proposal.evidence[0]!.quote);
    }
    for (const proposal of explicitLessons(chunk.conversation, turnsOf(chunk), known.skills)) {
      if (proposal.kind !== "patch" || patched.has(proposal.name)) continue;
      await this.proposeByRule(proposal, chunk.conversation, view, report);
    }
    this.deps.records.progress.update((saved) => {
      const open = saved.observations.filter(({ evidence }) => !confirmed.includes(evidence[0]!.quote));
      saved.observations = [...open, ...observations].slice(-MAX_OBSERVATIONS);
    });
  }

  /** Returns false if the conversation must wait. */
  private async readNextChunk(work: ModelWork, key: string, view: VaultView, report: RunReport): Promise<boolean> {
    const { records, privacy, lessonHistory } = this.deps;
    if (!records.queue.read().notes[key] || !(await privacy.allowsLearning(report))) return false;
    const { connection } = work;
    const affordable = chunkLengthFor(pricesOf(connection).strong, connection.dailyCap);
    const chunk = await this.nextChunk(key, Math.min(affordable, lengthThatFits(connection)), view);
    if (!chunk) {
      this.markRead(key, undefined);
      return true;
    }
    return work.attempt(key, noteNameOf(chunk.conversation.path), async (model, paid) => {
      const known = await visibleKnowledge(lessonHistory, view);
      await this.saveLessons(chunk, known, await this.askModel(model, paid, chunk, known, view), view, report);
      this.markRead(key, chunk);
    });
  }

  /** The prompts include existing knowledge, which changes daily. So a step is saved by its turns, not by its prompt. */
  private async askModel(
    model: Model,
    paid: PaidSteps,
    chunk: ConversationChunk,
    known: ExistingKnowledge,
    view: VaultView,
  ): Promise<Distilled> {
    const turns = turnsOf(chunk);
    // A chunk that has grown since it passed screening still holds what made it pass.
    const screening = `screen ${turns[0]!.id}`;
    if (!paid.read(screening, z.boolean()) && !paid.save(screening, await isWorthReading(model, chunk, known))) {
      return { proposals: [], observations: [], retractions: await vetoes(model, chunk, known) };
    }
    const reading = `read ${await stepHash([chunk.conversation.path, turns])}`;
    const observations = this.openObservations(view);
    const dryRun: DryRun = (proposals) => this.deps.proposals.dryRun(proposals, view);
    const read =
      paid.read(reading, lessons) ?? paid.save(reading, await distil(model, chunk, known, observations, dryRun));
    // The question waits out one outage. After that the lessons go to review, so that it cannot hold up the queue.
    const mayWait = !paid.read("asked", z.boolean()) && paid.save("asked", true);
    const proposals = await withSecondOpinions(model, chunk, known, read.proposals, mayWait);
    // A question that was cut short by stopping is asked again at the next start.
    requireRunning(this.deps.stopping);
    return { ...read, proposals };
  }

  /** The queued conversation and a turn's position in it. The position is 0 if the user has deleted that turn. */
  private async locate(
    key: string,
    turn: string,
    view: VaultView,
  ): Promise<[ArchivedConversation, number] | undefined> {
    const path = this.deps.archive.noteHolding(turn) ?? key;
    const conversation = readArchived(path, (await view.overlay().readable(path)) ?? "");
    const { isOffRecord, project, turns } = conversation;
    if (view.policy.isPrivate(path) || isOffRecord || this.deps.platform.isExcluded(project) || turns.length === 0) {
      return undefined;
    }
    const at = turns.findIndex(({ id }) => id === turn);
    return [conversation, Math.max(0, at)];
  }

  /** Reads the vault again for each lesson, because the lesson before it may have changed the same skill or memory. */
  private async proposeByRule(
    proposal: Proposal,
    conversation: ArchivedConversation,
    view: VaultView,
    report: RunReport,
  ): Promise<void> {
    const { proposals } = this.deps;
    if (proposal.kind === "patch") {
      const base = (await view.skills().find(proposal.name))?.version ?? "";
      await proposals.propose({ ...proposal, base }, view, report);
    } else if (proposal.kind === "memory") {
      const memories = await new Memories(view.overlay(), view.layout).holdingIn(proposal.project);
      const placed = await placedAmong(memories, proposal, conversation, async (turn) => {
        const path = this.deps.archive.noteHolding(turn);
        return path ? this.locate(path, turn, view) : undefined;
      });
      if (placed) await proposals.propose(placed, view, report);
    }
  }
}
