import { detailOf, NotewellError } from "../../core/errors.js";
import { english } from "../../core/i18n.js";
import type { ChatAdapter } from "./adapter.js";
import type { ChatDeps } from "./deps.js";
import type { Mailbox } from "./mailbox.js";
import { chatMessages as messages } from "./messages.js";
import { backoffMs } from "./outbox.js";
import { readMessage } from "./read-message.js";
import { setupMessages } from "./setup-messages.js";
import { namesPrivateTopic } from "./shown-text.js";
import { type Action, holdsWords, type Outcome, say, type Task } from "./task.js";
import { keepFiles } from "./work/files.js";
import { keep, keepPage, remember, undo } from "./work/keep.js";
import { answerReview, answerWrite, listQuestions } from "./work/questions.js";
import { readIncoming } from "./work/read.js";
import { search } from "./work/search.js";
import { listSkills, runSkill, showDigest } from "./work/skills.js";

const WARNING = "chat messages";

/** Each lane does one task at a time, so that the network and the model never hold up a capture. */
const LANES: Partial<Record<Action["kind"], string>> = {
  page: "fetching",
  files: "fetching",
  find: "answering",
  ask: "answering",
  run: "running",
  write: "writing",
};
const laneOf = ({ action }: Task) => LANES[action.kind] ?? "quick";

const isTypedUndo = ({ action }: Task) => {
  const reading = action.kind === "read" ? readMessage(action.incoming.text, []) : undefined;
  return reading?.kind === "choose" && reading.word === "undo";
};

/** Carries out the stored tasks. A task stays stored until its replies are, so a crash only repeats it. */
export class Worker {
  private readonly busy = new Map<string, Promise<void>>();

  constructor(
    private readonly deps: ChatDeps,
    private readonly mailbox: Mailbox,
    private readonly adapterOf: (bot: string) => ChatAdapter | undefined,
  ) {}

  /** Starts what is due, in each lane that is free. */
  wake(): void {
    const { tasks } = this.mailbox.read();
    const now = Date.now();
    if (!tasks.some(({ notBefore }) => notBefore)) this.deps.warnings.clear(WARNING);
    for (const [at, task] of tasks.entries()) {
      const lane = laneOf(task);
      // A wait longer than any that is set means that the clock was put back.
      const isWaiting = now < (task.notBefore ?? 0) && task.notBefore! - now <= backoffMs(Infinity);
      if (this.deps.stopping.aborted || this.busy.has(lane) || isWaiting) continue;
      // "undo" means the message before it, so that must have been kept first.
      if (isTypedUndo(task) && tasks.slice(0, at).some((each) => holdsWords(each) && !each.notBefore)) continue;
      const work = this.attempt(task).then(
        () => true,
        (error: unknown) => this.deps.warnings.set(WARNING, setupMessages.notDoneYet({ cause: detailOf(error) })),
      );
      const free = (isRecorded: unknown) => {
        this.busy.delete(lane);
        if (isRecorded) this.wake();
      };
      this.busy.set(lane, work.then(free));
    }
  }

  async idle(): Promise<void> {
    while (this.busy.size > 0) await Promise.all(this.busy.values());
  }

  private async attempt(stored: Task): Promise<void> {
    const { mailbox, deps } = this;
    const task = { ...stored, tries: stored.tries + 1 };
    // The lane is marked as busy before anything changes the mailbox, which would wake this again.
    await Promise.resolve();
    mailbox.changeTask(task, { tries: task.tries });
    try {
      const outcome = await this.carryOut(task);
      if (outcome) mailbox.finish(task, outcome);
    } catch (error) {
      if (deps.stopping.aborted) return;
      const cause = detailOf(error);
      const isBusy = error instanceof NotewellError && error.code === "unavailable";
      const mayPass = holdsWords(task) || (isBusy && ["undo", "review"].includes(task.action.kind));
      // The wait is saved first, because no reply can be worded while the vault's settings are invalid.
      mailbox.changeTask(task, { notBefore: Date.now() + backoffMs(task.tries) });
      const shown = namesPrivateTopic(deps.openView(), english(cause)) ? messages.seeComputer() : cause;
      if (!mayPass) return mailbox.finish(task, say(shown));
      deps.warnings.set(WARNING, setupMessages.notDoneYet({ cause }));
      if (!task.isToldLate) mailbox.changeTask(task, { isToldLate: true }, { text: messages.late({ cause: shown }) });
    }
  }

  private async carryOut(task: Task): Promise<Outcome | undefined> {
    const { deps, mailbox } = this;
    const { action } = task;
    switch (action.kind) {
      case "read":
        return void (await readIncoming(deps, mailbox, task, action.incoming));
      case "keep":
        return keep(deps, task, action);
      case "page":
        return keepPage(deps, task, action);
      case "files":
        return keepFiles(deps, this.adapterOf(task.bot), task, action);
      case "remember":
        return remember(deps, task, action);
      case "undo":
        return undo(deps, task, action);
      case "find":
      case "ask":
        return search(deps, task, action);
      case "run":
        return runSkill(deps, task, action, () => mailbox.changeTask(task, {}, { text: messages.running(action) }));
      case "review":
        return answerReview(deps, action);
      case "write":
        return answerWrite(deps, action);
      case "reviews":
        return listQuestions(deps, task);
      case "skills":
        return listSkills(deps);
      case "digest":
        return showDigest(deps, task);
      case "help":
        return say(messages.help());
    }
  }
}
