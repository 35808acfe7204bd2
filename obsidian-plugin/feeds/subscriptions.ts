import { formatDateTime } from "../../daemon/core/notes/dates.js";
import type { Output } from "../../daemon/features/api.js";
import type { Client } from "../client/client.js";
import { button } from "../ui/controls.js";
import { Form } from "../ui/form.js";
import { drawInPages } from "../ui/long-list.js";
import { notifyOfChange, notifyOfMessage } from "../ui/notices.js";
import { definePage } from "../ui/page-loader.js";
import { inPluginWords } from "../ui/ways.js";
import { t } from "../words/index.js";

const words = t.feeds;

/** A phone cannot keep a feed from redirecting it to a private address, so it fetches none. */
export const canFetch = (client: Client) => client.engine.state.isComputer || Boolean(client.status?.daemon);

export const subscriptionsPage = (client: Client) =>
  definePage({
    fetch: () => client.call("feed/list", {}),
    draw: (el, list, { refresh }) => drawSubscriptions(client, el, list, refresh),
  });

export function drawSubscriptions(
  client: Client,
  el: HTMLElement,
  { feeds, notices }: Output<"feed/list">,
  refresh: () => Promise<void>,
): void {
  for (const text of notices) el.createEl("p", { text: inPluginWords(text), cls: "notewell-caveat" });
  if (canFetch(client)) drawAdding(client, el, refresh);
  else el.createEl("p", { text: words.onPhone, cls: "notewell-muted" });
  const list = el.createDiv("notewell-offers");
  drawInPages(list, feeds, 20, ({ name, url, lastRead, problem }) => {
    const row = list.createDiv("notewell-change");
    const content = row.createDiv({ text: name, cls: "notewell-grow" });
    content.createDiv({
      text: lastRead ? `${url} · ${words.lastRead(formatDateTime(lastRead))}` : url,
      cls: "notewell-facts",
    });
    if (problem) {
      content.createDiv({ text: inPluginWords(problem), cls: "notewell-facts notewell-problem notewell-reason" });
    }
    const remove = async () => {
      notifyOfChange(client, await client.call("feed/remove", { feed: url }), words.removed(name));
      await refresh();
    };
    button(row, t.common.remove, remove).setAttribute("aria-label", words.remove(name));
  });
}

function drawAdding(client: Client, el: HTMLElement, refresh: () => Promise<void>): void {
  const form = new Form(el);
  const address = form.field("feed", words.address, { type: "url", placeholder: "https://" });
  const report = (reply: Output<"feed/import">, done: string) => {
    notifyOfChange(client, reply, done);
    reply.notices.forEach(notifyOfMessage);
    return refresh();
  };
  const add = async () => {
    if (address.value.trim() === "") throw new Error(t.common.typeFirst);
    const reply = await client.call("feed/add", { url: address.value.trim() });
    // The page may have been drawn again meanwhile.
    for (const field of el.findAll("[name=feed]")) (field as HTMLInputElement).value = "";
    await report(reply, words.added(reply.name));
  };
  form.button(words.add, add, "mod-cta");
  form.button(words.import, async () => {
    const file = await pickFile(el);
    if (file) {
      await report(await client.call("feed/import", { path: file.name, text: await file.text() }), words.imported);
    }
  });
}

function pickFile(parent: HTMLElement): Promise<File | undefined> {
  const input = parent.createEl("input", { type: "file", attr: { accept: ".opml,.xml" } });
  input.detach();
  return new Promise((resolve) => {
    for (const event of ["change", "cancel"]) input.addEventListener(event, () => resolve(input.files?.[0]));
    input.click();
  });
}
