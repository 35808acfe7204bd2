// @vitest-environment jsdom
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as state from "@codemirror/state";
import * as view from "@codemirror/view";
import * as mocks from "obsidian-test-mocks/obsidian";
import { setup } from "obsidian-test-mocks/setup";
import { expect, onTestFinished, test } from "vitest";
import { modelServer } from "../support/model-server.js";
import { daemonOn } from "../support/program.js";
import { folderWith } from "../support/vault.js";

setup();
URL.createObjectURL = () => "blob:engine";
URL.revokeObjectURL = () => undefined;

const script = readFileSync("dist/plugin/main.js", "utf8");
const manifest = JSON.parse(readFileSync("dist/plugin/manifest.json", "utf8"));
const CARD = ".notewell/run/daemon.json";

/** The built plugin on the mock app. No worker can start here, so it has no engine. Only hidden files are real, and only if a folder is given. */
async function loaded({
  files = {},
  folder = undefined,
  root = folder?.root ?? "/vault",
  isReady = true,
  language = "en",
  replies = {},
} = {}) {
  const adapter = mocks.FileSystemAdapter.create__(root);
  const app = mocks.App.createConfigured__({ files, adapter });
  if (folder) {
    Object.assign(adapter, {
      exists: async (path) => folder.exists(path),
      read: async (path) => (path.startsWith(".") ? folder.read(path) : files[path]),
      remove: async (path) => folder.remove(path),
    });
  }
  const [requests, notices, dialogs] = [[], [], []];
  const obsidian = {
    ...mocks,
    getLanguage: () => language,
    Notice: class extends mocks.Notice {
      constructor(message) {
        super(message);
        notices.push(this.messageEl.textContent);
      }
    },
    Modal: class extends mocks.Modal {
      open() {
        dialogs.push(this);
        this.onOpen();
      }
    },
    async requestUrl({ url, method, headers, body }) {
      requests.push({ url, headers, body: JSON.parse(body) });
      const reply = replies[new URL(url).pathname] ?? (await fetch(url, { method, headers, body }));
      return { status: reply.status, text: await reply.text() };
    },
  };
  const [module, modules] = [{ exports: {} }, { obsidian, "@codemirror/state": state, "@codemirror/view": view }];
  new Function("require", "module", script)((name) => modules[name], module);
  const plugin = new module.exports.default(app, manifest);
  plugin.load();
  await expect.poll(() => plugin.settingTabs__).toHaveLength(1);
  onTestFinished(() => plugin.unload());
  if (isReady) app.workspace.setLayoutReady__();
  return {
    app,
    plugin,
    requests,
    notices,
    dialogs,
    link: (data) => plugin.obsidianProtocolHandlers__.get("notewell")({ action: "notewell", ...data }),
    inbox: () => app.vault.getMarkdownFiles().filter(({ path }) => path.includes("/Inbox/")),
  };
}

test("loading only registers, and no command takes a hotkey", async () => {
  const folder = folderWith();
  await daemonOn(folder);
  const { plugin, requests, app } = await loaded({ folder, isReady: false });
  expect([...plugin.views__.keys()]).toEqual([
    "notewell-recall",
    "notewell-ask",
    "notewell-history",
    "notewell-activity",
  ]);
  expect([...plugin.commands__.values()].filter(({ hotkeys }) => hotkeys)).toEqual([]);
  expect(plugin.commands__.get("skill-pin").checkCallback(true)).toBe(false);
  expect(requests).toEqual([]);
  app.workspace.setLayoutReady__();
  await expect.poll(() => requests[0]?.url).toMatch(/\/v1\/status$/);
});

test("a link keeps a thought word for word in the vault's own Inbox, and never twice under one name", async () => {
  const { app, link, inbox } = await loaded({ files: { ".notewell/config.yaml": "folder: 脑\n" } });
  const text = "---\nkey: a/b\n---\n  CON: <b>#1</b>  \n";
  await Promise.all([link({ text }), link({ text })]);
  expect(inbox().map(({ path }) => path)).toEqual(Array(2).fill(expect.stringMatching(/^脑\/Inbox\/[\w -]+\.md$/)));
  for (const file of inbox()) {
    expect((await app.vault.read(file)).replace(/^---\ndate: \S+\nnotewell: thought\n---\n/, "")).toBe(text);
  }
});

test("a link that would write a memory asks first, and one that cannot be kept is not lost", async () => {
  const { app, link, inbox, dialogs } = await loaded();
  await link({ text: "Push to main #Remember" });
  app.vault.create = () => Promise.reject(new Error("The disk is full"));
  await link({ text: "A second thought" });
  expect(inbox()).toEqual([]);
  expect(dialogs.map(({ contentEl }) => contentEl.querySelector("textarea").value)).toEqual([
    "Push to main #Remember\n\nA second thought",
  ]);
});

test("a card that points away from loopback is never asked", async () => {
  const { url } = await modelServer();
  const card = { url: url.replace("127.0.0.1", "localhost"), token: "t", pid: 1, vault: "/vault" };
  const { link, inbox, requests } = await loaded({ files: { [CARD]: JSON.stringify(card) } });
  await link({ text: "Private" });
  expect([requests.length, inbox().length]).toEqual([0, 1]);
});

test("a copied vault does not write to the original's daemon, and a linked one does", async () => {
  const original = folderWith();
  await daemonOn(original);
  const copy = await loaded({ folder: folderWith({ [CARD]: original.read(CARD) }) });
  await copy.link({ text: "For the copy" });
  expect([copy.inbox().length, original.list("Notewell/Inbox")]).toEqual([1, []]);

  const root = join(original.base, "link");
  symlinkSync(original.root, root, "junction");
  const linked = await loaded({ folder: original, root });
  await expect.poll(() => linked.requests.length).toBeGreaterThan(1);
  await linked.link({ text: "For the original" });
  expect(original.list("Notewell/Inbox")).toHaveLength(1);
});

test("in Chinese, the daemon is asked for Chinese and its errors are shown in it", async () => {
  const folder = folderWith();
  await daemonOn(folder);
  const detail = { id: "test.full", params: {}, en: "The disk is full.", zh: "磁盘已满。" };
  const refusal = Response.json({ error: { code: "conflict", message: detail.en, detail } }, { status: 409 });
  const { link, dialogs, requests } = await loaded({ folder, language: "zh-TW", replies: { "/v1/capture": refusal } });
  await link({ text: "A thought" });
  expect(dialogs[0].contentEl.querySelector(".notewell-problem").textContent).toBe(detail.zh);
  expect(new Set(requests.map(({ headers }) => headers["Notewell-Language"]))).toEqual(new Set(["zh"]));
});

test("the daemon hears of unsaved text, and of its saving", async () => {
  const folder = folderWith();
  const daemon = await daemonOn(folder);
  const files = { "Tea.md": "Green." };
  const { app, link } = await loaded({ folder, files });
  await link({ text: "Wait for the daemon" });
  const unsaved = async () => (await daemon.request("/v1/unsaved", { editor: "test", paths: [] })).body.paths;
  const file = app.vault.getFileByPath("Tea.md");
  const view = Object.assign(mocks.MarkdownView.create2__(app.workspace.getLeaf()), { file });
  app.workspace.trigger("editor-change", { getValue: () => "Green, no sugar." }, view);
  await expect.poll(unsaved).toEqual(["Tea.md"]);
  await app.vault.modify(file, (files["Tea.md"] = "Green, no sugar."));
  await expect.poll(unsaved, { timeout: 10_000 }).toEqual([]);
});

test("a broken setting falls back by itself, and a later release's is kept", async () => {
  const { plugin } = await loaded();
  plugin.data__ = { trigger: ";;", results: "many", later: 1 };
  await plugin.onExternalSettingsChange();
  const [tab] = plugin.settingTabs__;
  const keys = tab
    .getSettingDefinitions()
    .flatMap((each) => each.items ?? each)
    .flatMap(({ control }) => control?.key ?? []);
  expect(keys.map((key) => tab.getControlValue(key))).toEqual([";;", false, false, 10, 3]);
  await tab.setControlValue("marks", true);
  expect(plugin.data__).toMatchObject({ trigger: ";;", results: 10, marks: true, later: 1 });
});
