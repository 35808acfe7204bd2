import { Component } from "obsidian";
import { localDate } from "../../daemon/core/notes/dates.js";
import { proseOf } from "../../daemon/core/notes/plain-text.js";
import type { RecallResult } from "../../daemon/core/recall/schemas.js";
import { excerpt } from "../../daemon/core/text/script.js";
import type { ForgottenNote } from "../../daemon/features/reading/api.js";
import type { Client } from "../client/client.js";
import type { DraftTracker } from "../editor/draft-tracker.js";
import { Debouncer } from "../platform/timing.js";
import { t } from "../words/index.js";
import type { CardList, CreateCardList } from "./card-list.js";
import { titleOf } from "./passage.js";

export interface ForgottenDeps {
  client: Client;
  drafts: DraftTracker;
  createCardList: CreateCardList;
}

/** The panel is usually opened for a search, which must not have to share the engine with this. */
const IDLE_MS = 1000;
const BECAUSE_LENGTH = 120;

/** Until the first search, shows forgotten notes that bear on the week's writing. With none, it shows nothing. */
export class Forgotten extends Component {
  readonly list: CardList;
  private readonly el: HTMLElement;
  private readonly idle = new Debouncer(IDLE_MS, () => this.fetch());
  private notes: ForgottenNote[] = [];
  /** The day on which the engine was last asked. */
  private askedOn: string | undefined;
  private isClosed = false;

  constructor(
    private readonly deps: ForgottenDeps,
    private readonly parent: HTMLElement,
  ) {
    super();
    this.el = parent.createDiv("notewell-forgotten is-hidden");
    this.el.createDiv({ text: t.forgotten.title, cls: "notewell-subject", attr: { role: "heading", "aria-level": 3 } });
    this.list = this.addChild(deps.createCardList(this.el));
    this.el.createDiv({ text: t.forgotten.keys, cls: "notewell-keys notewell-results-foot" });
  }

  override onload(): void {
    const { client, drafts } = this.deps;
    const askAgainIf = (isStale: boolean) => {
      if (!isStale) return;
      this.askedOn = undefined;
      this.catchUp();
    };
    this.register(client.events.on("indexChanged", () => askAgainIf(this.notes.length === 0)));
    this.register(client.events.on("filesChanged", (paths) => askAgainIf(this.notes.some((n) => paths.has(n.path)))));
    this.register(drafts.events.on("draftChanged", () => this.catchUp()));
    this.catchUp();
  }

  override onunload(): void {
    this.isClosed = true;
    this.idle.cancel();
    this.el.remove();
  }

  /** Call it when the panel may have become visible. */
  catchUp(): void {
    if (!this.isClosed) this.idle.schedule();
  }

  private async fetch(): Promise<void> {
    const { client } = this.deps;
    const today = localDate(new Date());
    // The engine lets a note rest once it has been given out, so nothing is asked for a panel that is out of sight.
    if (this.askedOn === today || !client.status || !this.parent.isShown()) return;
    this.askedOn = today;
    // Nobody asked for these notes, so a failure is not reported.
    const { notes } = await client.call("resurface", {}).catch(() => ({ notes: [] }));
    if (this.isClosed) return;
    this.notes = notes;
    await this.list.show(
      notes.map((note) => this.asResult(note)),
      () => !this.isClosed,
      () => this.el.toggleClass("is-hidden", this.list.size === 0),
    );
  }

  private asResult({ because, ...note }: ForgottenNote): RecallResult {
    const detail = t.forgotten.because(titleOf(because.path), excerpt(proseOf(because.text), BECAUSE_LENGTH));
    return { ...note, kind: this.deps.client.layout.kindOf(note.path), score: 0, why: [{ route: "keyword", detail }] };
  }
}
