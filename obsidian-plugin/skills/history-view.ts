import { type App, type Component, ItemView, type ViewStateResult, type WorkspaceLeaf } from "obsidian";
import * as z from "zod/mini";
import type { Output } from "../../daemon/features/api.js";
import { formatDateTime } from "../../daemon/core/notes/dates.js";
import { noteNameOf } from "../../daemon/core/vault/paths.js";
import { Client } from "../client/client.js";
import { DraftTracker } from "../editor/draft-tracker.js";
import { UnsavedNotes } from "../editor/unsaved-notes.js";
import { attempt, badge, button, linkButton } from "../ui/controls.js";
import { renderDiff } from "../ui/diff.js";
import { PageLoader } from "../ui/page-loader.js";
import { renderInert } from "../ui/markdown.js";
import { notifyOfChange } from "../ui/notices.js";
import { actorOf, openPage } from "../ui/pages.js";
import { errorText } from "../ui/ways.js";
import { t } from "../words/index.js";

export const HISTORY_VIEW = "notewell-history";

type Version = Output<"skill/history">["versions"][number];

/** Each diff is a request, so older ones are fetched when they are opened. */
const OPEN_DIFFS = 2;
const OPEN_CONVERSATIONS = 3;

export const openHistory = (app: App, name: string) => openPage(app, HISTORY_VIEW, { name });

/** Shows a skill's versions, newest first. */
export class HistoryView extends ItemView {
  private name = "";
  private page: PageLoader<unknown> | undefined;

  constructor(
    leaf: WorkspaceLeaf,
    private readonly deps: { client: Client; drafts: DraftTracker; unsaved: UnsavedNotes },
  ) {
    super(leaf);
    this.register(deps.client.events.on("skillsChanged", () => this.page?.refresh()));
  }

  getViewType(): string {
    return HISTORY_VIEW;
  }

  getDisplayText(): string {
    return this.name ? t.history.title(this.name) : t.skill.history;
  }

  override getIcon(): string {
    return "history";
  }

  override getState(): Record<string, unknown> {
    return { name: this.name };
  }

  override setState(state: unknown, result: ViewStateResult): Promise<void> {
    const name = (this.name = z.object({ name: z.string() }).safeParse(state).data?.name ?? this.name);
    const { client } = this.deps;
    if (this.page) this.removeChild(this.page);
    this.contentEl.empty();
    const el = this.contentEl.createDiv("notewell-page");
    this.page = this.addChild(
      new PageLoader(client, el, {
        fetch: () => client.call("skill/history", { name }),
        draw: (page, { versions }, { owner }) => this.draw(page, versions, owner),
      }),
    );
    if (this.app.workspace.getActiveViewOfType(HistoryView) === this) el.focus();
    return super.setState(state, result);
  }

  private draw(el: HTMLElement, versions: Version[], owner: Component): void {
    const head = el.createDiv("notewell-row notewell-page-head");
    head.createEl("h2", { text: t.history.title(this.name), cls: "notewell-grow" });
    linkButton(head, t.history.openSkill, async (event) => this.deps.drafts.openBeside(await this.path(), {}, event));
    const list = el.createDiv("notewell-timeline");
    [...versions]
      .reverse()
      .forEach((version, age) => this.drawVersion(list.createDiv("notewell-step"), version, age, owner));
  }

  private drawVersion(el: HTMLElement, version: Version, age: number, owner: Component): void {
    const { date, actor, summary, reason, evidence, quote, comments } = version;
    const head = el.createDiv("notewell-row");
    head.createEl("strong", { text: t.history.version(version.version) });
    if (age === 0) badge(head, t.history.current, "accent");
    head.createSpan({ text: `${formatDateTime(date)} · ${actorOf(actor)}`, cls: "notewell-muted notewell-grow" });
    if (age > 0) button(head, t.history.revert, () => this.revert(version.version));
    el.createEl("p", { text: t.commitText(summary) });

    const facts = el.createEl("dl", "notewell-terms");
    const term = (text: string) => {
      facts.createEl("dt", { text });
      return facts.createEl("dd");
    };
    if (reason) term(t.history.reason).setText(t.commitText(reason));
    if (evidence || quote) {
      const evidenceEl = term(t.history.evidence);
      if (!evidence && quote === reason) evidenceEl.setText(t.history.ownWords);
      else if (quote) evidenceEl.createEl("blockquote", { text: quote, cls: "notewell-quote" });
      if (evidence) {
        void attempt(() => renderInert(this.app, this.deps.drafts, evidenceEl, { text: evidence, path: "" }, owner));
      }
    }
    const outcomes = term(t.history.outcomes);
    outcomes.createDiv({ text: t.skill.record(version) });
    for (const text of comments) outcomes.createEl("blockquote", { text, cls: "notewell-quote" });
    if (version.usedBy.length > 0) {
      const usedBy = term(t.history.usedBy);
      for (const uses of version.usedBy) this.drawUses(usedBy.createDiv("notewell-used-by"), uses);
    }
    this.addDiff(el, version.version, age < OPEN_DIFFS && version.version > 1);
  }

  private drawUses(el: HTMLElement, uses: Version["usedBy"][number]): void {
    const { agent, device, isThisDevice, conversations } = uses;
    const who = agent === undefined ? t.history.unknownAgent : actorOf(agent);
    const where = isThisDevice ? t.history.thisDevice : t.history.device(device);
    el.createDiv({ text: `${who} · ${where} · ${t.skill.record(uses)}` });
    let list = el;
    for (const [at, { path, turn, outcome }] of conversations.entries()) {
      if (at === OPEN_CONVERSATIONS) {
        list = el.createEl("details");
        list.createEl("summary", { text: t.history.moreConversations(conversations.length - at) });
      }
      const row = list.createDiv("notewell-row");
      linkButton(row, noteNameOf(path), (event) => this.deps.drafts.openBeside(path, { subpath: `#^${turn}` }, event));
      if (outcome) badge(row, t.skill[outcome]);
    }
  }

  private addDiff(parent: HTMLElement, to: number, isOpen: boolean): void {
    const details = parent.createEl("details");
    details.createEl("summary", { text: to > 1 ? t.history.changes : t.history.firstText });
    const body = details.createDiv();
    details.addEventListener("toggle", () => {
      if (!details.open || body.querySelector(".notewell-diff")) return;
      body.setText(t.common.loading);
      this.deps.client.call("skill/diff", { name: this.name, to }).then(
        ({ diff }) => {
          body.empty();
          renderDiff(body, diff, "named");
        },
        (error: unknown) => body.setText(errorText(error)),
      );
    });
    details.open = isOpen;
  }

  private async path(): Promise<string> {
    return (await this.deps.client.call("skill/show", { name: this.name })).path;
  }

  private async revert(version: number): Promise<void> {
    const { name } = this;
    const { client, unsaved } = this.deps;
    await unsaved.save([await this.path()]);
    const reply = await client.call("skill/revert", { name, version });
    notifyOfChange(client, reply, t.history.reverted(name, version));
  }
}
