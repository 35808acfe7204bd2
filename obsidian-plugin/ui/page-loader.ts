import { Component } from "obsidian";
import type { Client } from "../client/client.js";
import { t } from "../words/index.js";
import { showFailure, showState } from "./controls.js";
import { keepingInput } from "./form.js";
import { errorText } from "./ways.js";

export interface Page<Data> {
  /** The page reloads on this event, which defaults to `indexChanged`, and whenever Notewell's own files change. */
  refreshesOn?: "statusChanged";
  fetch(): Data | Promise<Data>;
  /** `page.owner` owns the components that are drawn, and is unloaded when the page is drawn again. */
  draw(el: HTMLElement, data: Data, page: { owner: Component; refresh: () => Promise<void> }): void;
}

export const definePage = <Data>(page: Page<Data>) => page;

/** Fetches and draws a page, keeps it current, and shows its loading and failed states. */
export class PageLoader<Data> extends Component {
  private drawn: { json: string; owner: Component } | undefined;
  private generation = 0;
  private isPolling = false;
  private mustPollAgain = false;

  constructor(
    private readonly client: Client,
    private readonly el: HTMLElement,
    private readonly page: Page<Data>,
  ) {
    super();
  }

  override onload(): void {
    const { events } = this.client;
    this.el.tabIndex = -1;
    showState(this.el, { icon: "loader", text: t.common.loading });
    this.register(
      this.page.refreshesOn ? events.on("statusChanged", this.poll) : events.on("indexChanged", this.refresh),
    );
    this.register(events.on("ownFilesChanged", this.refresh));
    void this.refresh();
  }

  override onunload(): void {
    this.generation++;
    this.mustPollAgain = false;
  }

  /** A busy phone reports its status faster than it can fetch a page, so a report must not cancel the fetch under way. */
  private readonly poll = async (): Promise<void> => {
    this.mustPollAgain = true;
    if (this.isPolling) return;
    this.isPolling = true;
    while (this.mustPollAgain) {
      this.mustPollAgain = false;
      await this.refresh();
    }
    this.isPolling = false;
  };

  readonly refresh = async (): Promise<void> => {
    const generation = ++this.generation;
    try {
      const data = await this.page.fetch();
      const json = JSON.stringify(data);
      if (generation !== this.generation || json === this.drawn?.json) return;
      this.replace(json, (owner) => this.page.draw(this.el, data, { owner, refresh: this.refresh }));
    } catch (error) {
      if (generation !== this.generation) return;
      const failure = `failed: ${errorText(error)}`;
      if (failure !== this.drawn?.json) this.replace(failure, () => showFailure(this.el, error, this.refresh));
    }
  };

  private replace(json: string, draw: (owner: Component) => void): void {
    const hadFocus = this.el.contains(this.el.doc.activeElement);
    if (this.drawn) this.removeChild(this.drawn.owner);
    this.drawn = { json, owner: this.addChild(new Component()) };
    const { owner } = this.drawn;
    keepingInput(this.el, () => {
      this.el.empty();
      draw(owner);
    });
    // The focus goes to the page and not to its next button, so that a second Enter cannot decide a proposal unseen.
    if (hadFocus && !this.el.contains(this.el.doc.activeElement)) this.el.focus({ preventScroll: true });
  }
}
