import type { App, TFile } from "obsidian";
import { Client } from "../client/client.js";
import type { Draft, DraftTracker } from "../editor/draft-tracker.js";
import { UnsavedNotes } from "../editor/unsaved-notes.js";
import { openActivity } from "../learning/activity-view.js";
import { DeviceMap } from "../platform/device-map.js";
import { subjectOf } from "../recall/subject.js";
import type { NoticeAction } from "../ui/controls.js";
import { notifyOfChange, notify, notifyOfMessage, undoAction } from "../ui/notices.js";
import { TextDialog } from "../ui/text-dialog.js";
import { t } from "../words/index.js";
import { openHistory } from "./history-view.js";
import { LearnDialog } from "./learn-dialog.js";
import { SkillPicker } from "./picker.js";
import { RunDialog } from "./run-dialog.js";
import { skillAt, type FeedbackOutcome, type ShownSkill } from "./skill-file.js";
import { WriteSkillDialog } from "./write-skill.js";

interface SkillActionsDeps {
  app: App;
  client: Client;
  drafts: DraftTracker;
  unsaved: UnsavedNotes;
  unsent: DeviceMap<string>;
}

/** Within this time, the same feedback with no comment and no use in between counts as an accidental repeat. */
const REPEAT_MS = 10 * 60_000;
const lastFeedback = new Map<string, { outcome: FeedbackOutcome; at: number }>();

function isRepeat({ name, lastUsed }: ShownSkill, outcome: FeedbackOutcome): boolean {
  const last = lastFeedback.get(name);
  return last?.outcome === outcome && Date.now() - last.at < REPEAT_MS && !(Date.parse(lastUsed ?? "") > last.at);
}

/** What the user can do with a skill, from its bar or from a command. */
export class SkillActions {
  constructor(private readonly deps: SkillActionsDeps) {}

  run(skill: ShownSkill, note?: TFile): void {
    const { app, client, drafts, unsaved } = this.deps;
    const askForFeedback = this.askForFeedback.bind(this, skill);
    new RunDialog(app, { client, drafts, unsaved, askForFeedback }, skill, note).open();
  }

  async pickAndRun(note: TFile): Promise<void> {
    const { app, client } = this.deps;
    const { skills } = await client.call("skill/list", {});
    const inUse = skills.filter(({ state }) => state !== "archived").sort((a, b) => b.uses - a.uses);
    new SkillPicker(app, inUse, async (path) => this.run(await skillAt(client, path), note)).open();
  }

  async learnFrom(draft: Draft): Promise<void> {
    const { app, client, drafts, unsaved } = this.deps;
    const [{ file }, { text }] = [draft, subjectOf(draft)];
    const learn = () => new LearnDialog(app, { client, drafts, unsaved }, file).open();
    // Before the set-up this throws, which offers the first screen.
    await client.call("skill/list", {});
    if ((await client.call("status", {})).learning.model) learn();
    else new WriteSkillDialog(app, { client, drafts, showPrompt: learn }, file, text).open();
  }

  askForFeedback(skill: ShownSkill, outcome: FeedbackOutcome, onCounted?: () => void): void {
    const { title, ...words } = t.skill.feedback[outcome];
    new TextDialog(this.deps.app, this.deps.unsent, {
      key: `${outcome} ${skill.name}`,
      title: title(skill.name),
      ...words,
      submit: t.common.send,
      mayBeEmpty: true,
      send: (typed) => this.sendFeedback(skill, outcome, typed.trim(), onCounted),
    }).open();
  }

  async togglePin({ name, path, pinned }: ShownSkill): Promise<void> {
    const { client, unsaved } = this.deps;
    await unsaved.save([path]);
    const reply = await client.call("skill/pin", { name, off: pinned });
    notifyOfChange(client, reply, pinned ? t.skill.unpinned(name) : t.skill.nowPinned(name));
  }

  async toggleArchive({ name, path, state }: ShownSkill): Promise<void> {
    const { client, drafts, unsaved } = this.deps;
    await unsaved.save([path]);
    const reply = await client.call(state === "archived" ? "skill/restore" : "skill/archive", { name });
    notifyOfChange(client, reply, state === "archived" ? t.skill.restored(name) : t.skill.nowArchived(name));
    // Obsidian takes a move made by another program for a deletion and closes the note, so it is opened again.
    const moved = reply.paths.find((each) => each !== path && client.layout.skillOf(each) === name);
    if (moved) await drafts.openBeside(moved);
  }

  private async sendFeedback(
    { name, path }: ShownSkill,
    outcome: FeedbackOutcome,
    comment: string,
    onCounted?: () => void,
  ): Promise<void> {
    const { app, client, unsaved } = this.deps;
    await unsaved.save([path]);
    const skill = await skillAt(client, path);
    if (comment === "" && isRepeat(skill, outcome)) return void notify(t.skill.countedAlready);
    const reply = await client.call("skill/feedback", { name, outcome, comment: comment || undefined });
    lastFeedback.set(name, { outcome, at: Date.now() });
    onCounted?.();
    if (reply.state === "inbox") return void notify(t.skill.feedbackInInbox);
    for (const notice of reply.notices) notifyOfMessage(notice);
    const [verdict] = reply.learned;
    const seeChange: NoticeAction = [t.skill.seeChange, () => openHistory(app, name)];
    if (verdict?.state === "committed") notify(t.skill.improved(name), seeChange, undoAction(client, verdict.change!));
    else if (verdict?.state === "review") {
      notify(t.skill.changeInReview, [t.activity.tabs.review, () => openActivity(app, "review")]);
    } else if (verdict?.state === "refused") notify(t.skill.changeRefused(verdict.reason ?? ""));
    else notifyOfChange(client, reply, t.skill.counted);
  }
}
