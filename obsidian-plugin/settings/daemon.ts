import { type App, FileSystemAdapter, Platform } from "obsidian";
import type { Client } from "../client/client.js";
import { button } from "../ui/controls.js";
import { copy, notify } from "../ui/notices.js";
import { definePage } from "../ui/page-loader.js";
import { t } from "../words/index.js";

const words = t.daemon;

/** A daemon cannot read Obsidian's secret storage, and a key leaves it only if the user says so. */
export function offerSharing(client: Client, el: HTMLElement, refresh: () => Promise<void>): void {
  el.createEl("p", { text: words.cannotReadKeys, cls: "notewell-caveat" });
  button(el.createDiv("notewell-row"), words.shareKeys, async () => {
    await client.engine.remote.shareKeysWithDaemon();
    notify(words.keysShared);
    await refresh();
  });
}

/** Quotes a path for PowerShell, or for the shells of macOS and Linux. */
const quoted = (path: string) => `'${path.replaceAll("'", Platform.isWin ? "''" : "'\\''")}'`;

export function daemonPage({ vault: { adapter } }: App, client: Client) {
  return definePage({
    refreshesOn: "statusChanged",
    fetch: () => Promise.resolve(Boolean(client.status?.daemon)),
    draw(el, isRunning) {
      if (!(adapter instanceof FileSystemAdapter)) return void el.createEl("p", { text: words.onPhone });
      if (isRunning) return void el.createEl("p", { text: words.running });
      const vault = quoted(adapter.getBasePath());
      for (const [text, command] of [
        [words.install, "npm install\nnpm link"],
        [words.start, `notewell start ${vault}`],
        [words.atLogin, `notewell service install --vault ${vault}`],
      ] as const) {
        el.createEl("p", { text, cls: "notewell-muted" });
        const row = el.createDiv("notewell-command");
        row.createDiv({ text: command, cls: "notewell-code-block notewell-grow" });
        button(row, t.common.copy, () => copy(command));
      }
    },
  });
}
