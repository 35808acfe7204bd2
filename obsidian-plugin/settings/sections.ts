import { Component, Modal, Platform } from "obsidian";
import { subscriptionsPage } from "../feeds/subscriptions.js";
import type { SyncDeps } from "../sync/conflict.js";
import { syncStatePage } from "../sync/sync-page.js";
import { type Page, PageLoader } from "../ui/page-loader.js";
import { statusPage } from "../ui/status.js";
import { ways } from "../ui/ways.js";
import { t } from "../words/index.js";
import { daemonPage } from "./daemon.js";
import { addressPage, conversationsPage, historyPage, meaningPage } from "./device.js";
import { modelPage, spendingPage } from "./model.js";
import { digestTimePage, privateFoldersPage } from "./vault.js";

export interface Row {
  name: string;
  desc?: string;
  page: () => Page<unknown>;
}

export type Sections = ReturnType<typeof settingsSections>;

/** The settings, in the tab's order. Each section also opens as a dialog, since a plugin cannot open its own tab. */
export function settingsSections(deps: SyncDeps) {
  const { app, client } = deps;
  const { settings: words } = t;
  const isComputer = !Platform.isMobile;
  const source = () =>
    addressPage(client, "modelSource", isComputer ? words.mirrorOrFolder : words.mirror, "https://huggingface.co");
  const proxy = () => addressPage(client, "proxy", t.model.address, "http://127.0.0.1:7890");
  return {
    status: [{ ...words.running, page: () => statusPage(client) }],
    model: [
      { ...words.model, page: () => modelPage(client) },
      { ...words.spending, page: () => spendingPage(client) },
    ],
    meaning: [
      { ...words.meaning, page: () => meaningPage(client) },
      { ...words.source, page: source },
      ...(isComputer ? [{ ...words.proxy, page: proxy }] : []),
    ],
    privacy: [
      { ...words.privateFolders, page: () => privateFoldersPage(app, client) },
      { ...words.history, page: () => historyPage(client) },
    ],
    sync: [{ ...words.sync, page: () => syncStatePage(deps) }],
    conversations: [{ ...words.conversations, page: () => conversationsPage(client) }],
    feeds: [
      { ...words.feeds, page: () => subscriptionsPage(client) },
      { ...words.digest, page: () => digestTimePage(client) },
    ],
    daemon: [{ ...words.daemon, page: () => daemonPage(app, client) }],
  } satisfies Record<string, Row[]>;
}

export class SectionDialog extends Modal {
  private readonly owner = new Component();

  constructor(
    private readonly deps: SyncDeps,
    private readonly rows: Row[],
  ) {
    super(deps.app);
  }

  override onOpen(): void {
    const { contentEl, owner } = this;
    this.modalEl.addClass("notewell-dialog");
    owner.load();
    // A link to another place takes this dialog's place, which would otherwise cover it.
    owner.register(ways.on("chosen", (way) => way !== "restart" && this.close()));
    this.rows.forEach(({ name, desc, page }, at) => {
      if (at === 0) this.setTitle(name);
      else contentEl.createEl("h3", { text: name });
      if (desc) contentEl.createEl("p", { text: desc, cls: "notewell-muted" });
      owner.addChild(new PageLoader(this.deps.client, contentEl.createDiv("notewell-page notewell-setting"), page()));
    });
  }

  override onClose(): void {
    this.owner.unload();
    this.contentEl.empty();
  }
}
