import { Platform } from "obsidian";
import { MODEL_DOWNLOAD_MEGABYTES } from "../../daemon/core/limits.js";
import { dollars } from "../../daemon/core/text/script.js";
import type { Client } from "../client/client.js";
import { attempt, button, explain } from "../ui/controls.js";
import { checkbox, Form } from "../ui/form.js";
import { notify, notifyOfMessage } from "../ui/notices.js";
import { definePage } from "../ui/page-loader.js";
import { meaningState } from "../ui/status-summary.js";
import { inPluginWords, onTheSpot } from "../ui/ways.js";
import { t } from "../words/index.js";
import { choicesInForce, choose } from "./choices.js";

const leaveToDaemon = (el: HTMLElement) => void el.createEl("p", { text: t.daemon.decides, cls: "notewell-muted" });

export function drawSwitch(
  client: Client,
  el: HTMLElement,
  name: "history" | "meaning" | "embedsBacklog" | "syncsAnyway",
  words: { label: string; hint?: string },
  isOn: boolean,
): void {
  const box = checkbox(el, name, words, isOn);
  box.addEventListener("change", () => void attempt(() => choose(client, { [name]: box.checked })));
}

export const historyPage = (client: Client) =>
  definePage({
    refreshesOn: "statusChanged",
    fetch: () => ({ isOn: choicesInForce(client)?.history }),
    draw: (el, { isOn }) =>
      isOn === undefined ? leaveToDaemon(el) : drawSwitch(client, el, "history", t.history.keep, isOn),
  });

export const meaningPage = (client: Client) =>
  definePage({
    refreshesOn: "statusChanged",
    fetch() {
      const { meaning: isOn, embedsBacklog = false } = choicesInForce(client) ?? {};
      const { semantic, semanticBacklog: backlog = 0 } = client.status ?? {};
      return { isOn, embedsBacklog, backlog, state: meaningState(client), hasFailed: semantic === "off" };
    },
    draw(el, { isOn, embedsBacklog, backlog, state, hasFailed }) {
      if (isOn === undefined) leaveToDaemon(el);
      else drawSwitch(client, el, "meaning", t.meaning.choice(MODEL_DOWNLOAD_MEGABYTES, Platform.isMobile), isOn);
      if (isOn === false) return;
      if (state) el.createEl("p", { text: onTheSpot(inPluginWords(state)), attr: { role: "status" } });
      if (backlog > 0 || embedsBacklog) {
        drawSwitch(client, el, "embedsBacklog", t.meaning.backlog(backlog), embedsBacklog);
      }
      // After a crash the model stays off until the choice has been made anew.
      const retry = () => choose(client, { meaning: false }).then(() => choose(client, { meaning: true }));
      if (isOn && hasFailed) button(el.createDiv("notewell-row"), t.common.retry, retry);
    },
  });

export function addressIn(field: HTMLInputElement): string | undefined {
  const typed = field.value.trim();
  if (typed && !/^https?:\/\/[^\s/]+/i.test(typed)) throw new Error(t.settings.badAddress);
  return typed || undefined;
}

/** A choice that is an address: the mirror or the proxy. */
export const addressPage = (client: Client, name: "modelSource" | "proxy", label: string, placeholder: string) =>
  definePage({
    refreshesOn: "statusChanged",
    fetch() {
      const choices = choicesInForce(client);
      return { value: choices && (choices[name] ?? "") };
    },
    draw(el, { value }) {
      if (value === undefined) return leaveToDaemon(el);
      const form = new Form(el);
      const field = form.field(name, label, { value, placeholder });
      form.button(t.common.save, async () => {
        const mayBeFolder = name === "modelSource" && client.engine.state.isComputer;
        await choose(client, { [name]: mayBeFolder ? field.value.trim() || undefined : addressIn(field) });
        notify(t.common.saved);
      });
    },
  });

export function conversationsPage(client: Client) {
  const { remote } = client.engine;
  const words = t.conversations;
  return definePage({
    refreshesOn: "statusChanged",
    async fetch() {
      // This throws before the set-up, when no folder may be watched.
      choicesInForce(client);
      const { queued = 0, estimate = 0, paused, model } = client.status?.learning ?? {};
      return { folders: await remote.conversationFolders(), queued, estimate, paused, hasModel: Boolean(model) };
    },
    draw(el, { folders, queued, estimate, paused, hasModel }, { refresh }) {
      const watch = (folder: string, isOn: boolean) => remote.watchConversations(folder, isOn).then(refresh);
      for (const { folder, agent, isWatched } of folders) {
        const box = checkbox(el, folder, { label: agent ?? folder, hint: agent && folder }, isWatched);
        box.addEventListener("change", () => {
          void attempt(() =>
            watch(folder, box.checked).catch((error: unknown) => {
              box.checked = isWatched;
              throw error;
            }),
          );
        });
      }
      if (client.engine.state.isComputer) {
        const form = new Form(el);
        const field = form.field("folder", words.otherFolder);
        form.button(words.watch, async () => {
          if (field.value.trim() === "") throw new Error(t.common.typeFirst);
          await watch(field.value.trim(), true);
          const shown = el.querySelector<HTMLInputElement>("[name=folder]");
          if (shown) shown.value = "";
        });
      } else el.createEl("p", { text: words.onPhone, cls: "notewell-muted" });
      if (paused) el.createEl("p", { text: inPluginWords(t.running.learningPaused(paused)), cls: "notewell-caveat" });
      if (!hasModel) explain(el.createEl("p", "notewell-muted"), words.noModel, "model");
      else if (queued > 0) el.createEl("p", { text: words.queued(queued, dollars(estimate)) });
      button(el.createDiv("notewell-row notewell-offers"), words.readNow, async () => {
        // The cost of a backlog counts as agreed only if it was shown.
        const { conversations, notices } = await client.call("learn", { backlog: hasModel && queued > 0 });
        notify(words.read(conversations.length));
        notices.forEach(notifyOfMessage);
      });
    },
  });
}
