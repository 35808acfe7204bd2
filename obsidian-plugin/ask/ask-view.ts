import { type App, ItemView, type WorkspaceLeaf } from "obsidian";
import type { RecallResult } from "../../daemon/core/recall/schemas.js";
import type { Output } from "../../daemon/features/api.js";
import type { Client } from "../client/client.js";
import type { DraftTracker, Gesture } from "../editor/draft-tracker.js";
import { isComposingKey } from "../editor/input-method.js";
import type { CardList, CreateCardList } from "../recall/card-list.js";
import { passageOf, placeOf, titleOf } from "../recall/passage.js";
import { button, explain, linkButton, showFailure, showState } from "../ui/controls.js";
import { t } from "../words/index.js";

export const ASK_VIEW = "notewell-ask";

export async function openAsk({ workspace }: App): Promise<void> {
  const leaf = await workspace.ensureSideLeaf(ASK_VIEW, "right", { active: true, reveal: true });
  await workspace.revealLeaf(leaf);
  if (leaf.view instanceof AskView) leaf.view.focusQuestion();
}

/** Answers a question from the vault. It is a panel and not a dialog, so that a source can be read beside the answer. */
export class AskView extends ItemView {
  override navigation = false;
  private question!: HTMLInputElement;
  private hint!: HTMLElement;
  private replyEl!: HTMLElement;
  private sources!: CardList;
  /** The question that is being answered. */
  private pending: string | undefined;

  constructor(
    leaf: WorkspaceLeaf,
    private readonly deps: { client: Client; drafts: DraftTracker; createCardList: CreateCardList },
  ) {
    super(leaf);
  }

  getViewType(): string {
    return ASK_VIEW;
  }

  getDisplayText(): string {
    return t.commands.ask;
  }

  override getIcon(): string {
    return "message-circle-question";
  }

  focusQuestion(): void {
    this.question.focus();
    this.question.select();
  }

  protected override onOpen(): Promise<void> {
    const { contentEl } = this;
    const { client, drafts, createCardList } = this.deps;
    contentEl.addClass("notewell-panel", "notewell-ask");
    const head = contentEl.createDiv("notewell-panel-head");
    this.question = head.createEl("input", { type: "text", placeholder: t.ask.placeholder });
    this.question.enterKeyHint = "send";
    button(head, t.ask.submit, () => void this.ask(), "mod-cta");
    const hint = (this.hint = contentEl.createDiv("notewell-ask-hint"));
    let hadModel: boolean | undefined;
    const drawHint = () => {
      const hasModel = Boolean(client.status?.learning.model);
      if (hasModel === hadModel) return;
      hadModel = hasModel;
      hint.empty();
      explain(hint, hasModel ? t.ask.sends : t.ask.sendsNothing, hasModel ? undefined : "model");
    };
    drawHint();
    this.register(client.events.on("statusChanged", drawHint));
    const body = contentEl.createDiv("notewell-results");
    this.replyEl = body.createDiv({ attr: { "aria-live": "polite" } });
    this.sources = this.addChild(createCardList(body));
    showState(this.replyEl, { icon: this.getIcon(), text: t.ask.intro });
    this.registerDomEvent(contentEl, "keydown", (event) => {
      if (isComposingKey(event)) return;
      const draft = event.key === "Escape" && drafts.draft();
      if (draft) drafts.returnTo(draft);
      if (event.target !== this.question) return;
      if (event.key === "Enter" && !event.repeat) void this.ask();
      if (event.key === "ArrowDown") this.sources.focus();
    });
    return Promise.resolve();
  }

  private async ask(): Promise<void> {
    const question = this.question.value.trim();
    // Each question costs money, so an impatient second press sends nothing.
    if (question === "" || question === this.pending) return;
    this.pending = question;
    const isLatest = () => this.pending === question;
    showState(this.replyEl, { icon: "loader", text: t.ask.working });
    await this.sources.show([]);
    try {
      const reply = await this.deps.client.call("ask", { question });
      const numbered = reply.sources.map((source, at) => ({ ...source, number: at + 1 }));
      await this.sources.show(reply.state === "answered" ? numbered : reply.sources, isLatest, () => this.draw(reply));
    } catch (error) {
      if (isLatest()) showFailure(this.replyEl, error, () => this.ask());
    } finally {
      if (isLatest()) this.pending = undefined;
    }
  }

  private draw({ state, answer, sources, notices }: Output<"ask">): void {
    const { replyEl } = this;
    replyEl.empty();
    // With no model, the reply says what the hint did.
    this.hint.toggleClass("is-hidden", state === "no-model" && !this.deps.client.status?.learning.model);
    const noticesEl = replyEl.createDiv("notewell-notices");
    for (const text of notices) explain(noticesEl.createEl("p"), text);
    const el = replyEl.createEl("p", state === "answered" ? "notewell-ask-answer" : "notewell-ask-no-answer");
    // A model's words are never rendered, because a note that it read could have it write a link or a picture.
    if (state !== "answered") explain(el, answer);
    for (const part of state === "answered" ? answer.split(/(\[\d+\])/) : []) {
      const source = /^\[\d+\]$/.test(part) && sources[Number(part.slice(1, -1)) - 1];
      if (!source) el.appendText(part);
      else linkButton(el, part, (event) => this.openSource(source, event)).title = titleOf(source.path);
    }
    if (sources.length === 0) return;
    replyEl.createDiv({ text: state === "answered" ? t.ask.sources : t.ask.nearest, cls: "notewell-subject" });
  }

  private async openSource(source: RecallResult, gesture: Gesture): Promise<void> {
    const passage = await passageOf(this.app, source);
    await this.deps.drafts.openBeside(source.path, passage && placeOf(passage), gesture);
  }
}
