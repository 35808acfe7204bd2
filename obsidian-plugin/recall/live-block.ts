import { type App, MarkdownRenderChild } from "obsidian";
import { withoutCode } from "../../daemon/core/text/code-spans.js";
import { excerpt } from "../../daemon/core/text/script.js";
import { noteNameOf, type VaultPath } from "../../daemon/core/vault/paths.js";
import { Client } from "../client/client.js";
import { explain, showFailure, showState } from "../ui/controls.js";
import { inPluginWords } from "../ui/ways.js";
import { t } from "../words/index.js";
import { readBlockQuery } from "./block-query.js";
import { CardList, type CreateCardList } from "./card-list.js";
import type { Dismissals } from "./dismissals.js";
import { requestFor } from "./subject.js";

/** A `notewell` code block: results that stay current as the vault changes. */
export class LiveBlock extends MarkdownRenderChild {
  private readonly heading: HTMLElement;
  private readonly state: HTMLElement;
  private readonly list: CardList;
  private generation = 0;

  constructor(
    private readonly deps: { app: App; client: Client; dismissals: Dismissals; createCardList: CreateCardList },
    el: HTMLElement,
    private readonly source: string,
    private readonly path: VaultPath,
  ) {
    super(el);
    el.addClass("notewell-block");
    this.heading = el.createDiv("notewell-subject");
    this.state = el.createDiv();
    this.list = this.addChild(deps.createCardList(el));
  }

  override onload(): void {
    const { events } = this.deps.client;
    showState(this.state, { icon: "loader", text: t.recall.searching });
    this.register(events.on("indexChanged", () => this.refresh()));
    this.register(events.on("filesChanged", () => this.refresh()));
    this.register(this.deps.dismissals.events.on("changed", (owner) => owner === this.path && this.refresh()));
    void this.refresh();
  }

  override onunload(): void {
    this.generation++;
  }

  private async refresh(): Promise<void> {
    const generation = ++this.generation;
    const isLatest = () => generation === this.generation;
    try {
      const asked = readBlockQuery(this.source);
      const request = asked.query ? asked : requestFor({ type: "note", text: await this.ownText() }, asked);
      const { results, notices } = await this.deps.dismissals.recall(this.path, {
        ...request,
        limit: asked.limit,
        exclude: [this.path],
      });
      if (!isLatest() || !(await this.list.show(results, isLatest))) return;
      for (const part of [this.heading, this.state]) part.empty();
      this.heading.createSpan({ text: t.recall.subjects[asked.query ? "search" : "note"], cls: "notewell-muted" });
      this.heading.createSpan({ text: excerpt(asked.query || noteNameOf(this.path), 120) });
      if (this.list.size === 0) {
        showState(this.state, { icon: "search-x", text: [t.block.nothing, ...notices.map(inPluginWords)].join(" ") });
      } else for (const text of notices) explain(this.state.createDiv("notewell-notices").createEl("p"), text);
    } catch (error) {
      if (!isLatest() || !(await this.list.show([], isLatest))) return;
      showFailure(this.state, error, () => this.refresh());
    }
  }

  private async ownText(): Promise<string> {
    const { vault } = this.deps.app;
    const file = vault.getFileByPath(this.path);
    return withoutCode(file ? await vault.cachedRead(file) : "", "spans").trim() || noteNameOf(this.path);
  }
}
