import type { App } from "obsidian";
import type { Client } from "../client/client.js";
import { badge, button, explain } from "../ui/controls.js";
import { Form } from "../ui/form.js";
import { notifyOfChange } from "../ui/notices.js";
import { definePage } from "../ui/page-loader.js";
import { t } from "../words/index.js";
import { choose } from "./choices.js";

/** A folder is chosen from a list, because a mistyped name would hide nothing. */
export function privateFoldersPage({ vault }: App, client: Client) {
  const words = t.privateFolders;
  return definePage({
    refreshesOn: "statusChanged",
    fetch: async () => ({
      listed: (await client.call("settings/show", {})).privateFolders,
      isUnconfirmed: client.engine.state.asksPrivateFolders,
    }),
    draw(el, { listed, isUnconfirmed }, { refresh }) {
      const set = async (folder: string, off: boolean) => {
        const reply = await client.call("settings/private", { folder, off });
        notifyOfChange(client, reply, reply.message);
        await refresh();
      };
      for (const folder of listed) {
        const row = el.createDiv("notewell-change");
        row.createDiv({ text: folder, cls: "notewell-grow" });
        const exists = [folder, `${folder}.md`].some(
          (path) => vault.getFolderByPath(path) ?? vault.getFileByPath(path),
        );
        if (!exists) badge(row, words.notFound, "warning");
        button(row, t.common.remove, () => set(folder, true)).setAttribute("aria-label", words.remove(folder));
      }
      const others = vault
        .getAllFolders()
        .map(({ path }) => path)
        .filter((path) => !listed.some((folder) => `${path}/`.startsWith(`${folder}/`)))
        .sort();
      const form = new Form(el);
      const select = form.select("private", words.folder, [
        ["", words.choose],
        ...others.map((path): [string, string] => [path, path]),
      ]);
      form.button(words.add, () => {
        if (select.value === "") throw new Error(words.chooseFirst);
        return set(select.value, false);
      });
      if (!isUnconfirmed) return;
      el.createEl("p", { text: words.unconfirmed, cls: "notewell-caveat" });
      button(el, words.confirm, () => choose(client, { confirmsPrivateFolders: true }).then(refresh));
    },
  });
}

export function digestTimePage(client: Client) {
  const words = t.feeds;
  return definePage({
    refreshesOn: "statusChanged",
    fetch: async () => ({
      at: (await client.call("settings/show", {})).digestAt,
      hasDaemon: Boolean(client.status?.daemon),
    }),
    draw(el, { at, hasDaemon }, { refresh }) {
      const form = new Form(el);
      const set = async (time: string) => {
        if (time === "") throw new Error(t.run.fillIn([words.time]));
        const reply = await client.call("settings/digest", { at: time });
        form.reset();
        notifyOfChange(client, reply, reply.message);
        await refresh();
      };
      const isOff = at === "off";
      const value = isOff ? "06:00" : at.padStart(5, "0");
      const field = form.field("digest", words.time, { type: "time", value, ...(isOff && { hint: words.isOff }) });
      form.button(isOff ? words.turnOn : t.common.save, () => set(field.value));
      if (!isOff) form.button(words.turnOff, () => set("off"));
      if (!hasDaemon && client.engine.state.isComputer) {
        explain(el.createEl("p", "notewell-muted"), words.whileOpen, "daemon");
      }
    },
  });
}
