import { render } from "../../daemon/core/i18n.js";
import { dollars } from "../../daemon/core/text/script.js";
import type { Client } from "../client/client.js";
import type { ConnectedModel, ModelChoice, ModelSetup } from "../engine/device-api.js";
import { button, explain } from "../ui/controls.js";
import { Form } from "../ui/form.js";
import { notify } from "../ui/notices.js";
import { definePage } from "../ui/page-loader.js";
import { errorText, inPluginWords, onTheSpot } from "../ui/ways.js";
import { language, t } from "../words/index.js";
import { offerSharing } from "./daemon.js";

type Presets = ReturnType<ModelSetup["modelPresets"]>;

const words = t.model;
const OTHERS = { "other-openai": "openai", "other-anthropic": "anthropic" } as const;

export function modelPage(client: Client) {
  const { remote } = client.engine;
  let isChanging = false;
  let outcome: { text: string; isProblem?: boolean } | undefined;
  return definePage({
    refreshesOn: "statusChanged",
    fetch: async () => ({
      model: await remote.connectedModel(),
      presets: await remote.modelPresets(),
      hasDaemon: Boolean(client.status?.daemon),
      isHeldBack: client.engine.state.asksPrivateFolders,
      isChanging,
      outcome,
    }),
    draw(el, { model, presets, hasDaemon, isHeldBack }, { refresh }) {
      const show = (changing: boolean, said?: typeof outcome) => {
        [isChanging, outcome] = [changing, said];
        void client.checkStatus();
        return refresh();
      };
      const test = async (notices: string[] = []) => {
        await show(false, { text: words.testing });
        const said = await remote.testModel().then(
          () => ({ text: [words.works, ...notices].join(" ") }),
          (error: unknown) => ({ text: onTheSpot(errorText(error)), isProblem: true }),
        );
        await show(false, said);
      };
      if (!model || isChanging) {
        const connect = async (choice: ModelChoice) =>
          test((await remote.connectModel(choice)).map((notice) => inPluginWords(render(notice, language))));
        const form = drawForm(el, presets, model, connect);
        if (model) form.button(t.common.cancel, () => show(false));
        return;
      }
      el.createEl("p", {
        text: words.connected(new URL(model.baseUrl).host, [...new Set([model.cheap, model.strong])]),
      });
      if (outcome) {
        const cls = outcome.isProblem ? "notewell-problem" : "notewell-muted";
        el.createEl("p", { text: outcome.text, cls, attr: { role: "status" } });
      }
      if (isHeldBack) explain(el.createEl("p", "notewell-caveat"), t.running.unconfirmed, "privacy");
      const row = el.createDiv("notewell-row notewell-offers");
      button(row, words.test, () => test());
      button(row, words.change, () => show(true));
      button(row, words.disconnect, () => remote.disconnectModel().then(() => show(false)));
      if (hasDaemon && model.keptBy === "plugin") offerSharing(client, el, refresh);
    },
  });
}

function drawForm(
  el: HTMLElement,
  presets: Presets,
  current: ConnectedModel | undefined,
  connect: (choice: ModelChoice) => Promise<void>,
): Form {
  const form = new Form(el);
  const services: [string, string][] = [
    ...presets.map(({ name, label }): [string, string] => [name, label]),
    ["other-openai", words.otherOpenAi],
    ["other-anthropic", words.otherAnthropic],
  ];
  const inUse = current && (presets.find(({ baseUrl }) => baseUrl === current.baseUrl)?.name ?? `other-${current.api}`);
  const service = form.select("service", words.service, services, inUse);
  const address = form.field("address", words.address, { type: "url", placeholder: "https://" });
  const key = form.field("key", words.key, { type: "password", hint: words.keyHint });
  const name = form.field("model", words.name, { hint: words.nameHint });
  const chosen = () => presets.find((each) => each.name === service.value);
  const fill = () => {
    address.value = address.defaultValue = (service.value === inUse ? current?.baseUrl : chosen()?.baseUrl) ?? "";
    // A key that was typed for one service must not be sent to another.
    key.value = "";
    key.placeholder = service.value === inUse ? words.keyKept : chosen()?.needsKey ? "" : words.keyIfAny;
  };
  service.addEventListener("change", fill);
  fill();
  const submit = () => {
    const [preset, baseUrl, typedKey, model] = [chosen(), address.value.trim(), key.value.trim(), name.value.trim()];
    if (!baseUrl) throw new Error(t.run.fillIn([words.address]));
    return connect({
      ...(preset ? { preset: preset.name } : { api: OTHERS[service.value as keyof typeof OTHERS] }),
      ...(baseUrl !== preset?.baseUrl && { baseUrl }),
      ...(typedKey && { key: typedKey }),
      ...(model && { model }),
    });
  };
  form.button(words.connect, submit, "mod-cta");
  return form;
}

function amountIn(input: HTMLInputElement): number {
  if (!(input.valueAsNumber >= 0)) throw new Error(words.badAmount);
  return input.valueAsNumber;
}

export function spendingPage(client: Client) {
  const { remote } = client.engine;
  return definePage({
    refreshesOn: "statusChanged",
    async fetch() {
      const { spentToday = 0, unpriced = [] } = client.status?.learning ?? {};
      return { cap: (await remote.connectedModel())?.dailyCap, spentToday, unpriced };
    },
    draw(el, { cap, spentToday, unpriced }, { refresh }) {
      if (cap === undefined) return void el.createEl("p", { text: words.nothingSpent, cls: "notewell-muted" });
      const form = new Form(el);
      const hint = t.running.spent(dollars(spentToday), dollars(cap));
      const field = form.field("cap", words.cap, { type: "number", value: String(cap), hint });
      form.button(t.common.save, async () => {
        await remote.connectModel({ dailyCap: amountIn(field) });
        notify(t.common.saved);
        void client.checkStatus();
        await refresh();
      });
      for (const model of unpriced) {
        el.createEl("p", { text: words.unpriced(model), cls: "notewell-caveat" });
        const prices = new Form(el);
        const input = prices.field(`${model} in`, words.priceIn, { type: "number" });
        const output = prices.field(`${model} out`, words.priceOut, { type: "number" });
        prices.button(words.savePrice, () =>
          client.call("model/price", { model, input: amountIn(input), output: amountIn(output) }),
        );
      }
    },
  });
}
