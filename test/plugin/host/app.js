// A small stand-in for the Obsidian app, written from its typings and docs. It is not the app, and may differ from it.
import "./helpers.js";
import "./theme.css";
import "./settings.css";
import * as state from "@codemirror/state";
import * as view from "@codemirror/view";
import * as mocks from "obsidian-test-mocks/obsidian";
import * as components from "./components.js";
import { requestUrl } from "./connection.js";
import { loadLocalStorage, neighbours, saveLocalStorage, SecretStorage } from "./device.js";
import * as icons from "./icons.js";
import { MarkdownRenderer } from "./markdown.js";
import * as popups from "./popups.js";
import * as rows from "./setting.js";
import * as tabs from "./setting-tab.js";
import * as files from "./vault.js";
import * as views from "./views.js";
import { closeDatabases, setUpWorkers } from "./workers.js";
import { Workspace } from "./workspace.js";

const DATA = ".obsidian/plugins/notewell/data.json";
const options = JSON.parse(new URLSearchParams(location.search).get("options"));
const { screen, theme, language, root, storage } = options;
const isPhone = screen === "phone";

Object.assign(mocks.Platform, {
  isMobile: isPhone,
  isMobileApp: isPhone,
  isIosApp: isPhone && !options.android,
  isPhone,
});
Object.assign(mocks.Platform, { isDesktop: !isPhone, isDesktopApp: !isPhone, isWin: !isPhone });
document.documentElement.lang = language;
document.body.addClass(`theme-${theme}`, ...(isPhone ? ["is-mobile", "is-phone"] : []));
setUpWorkers(options);
for (const [key, value] of Object.entries(storage)) saveLocalStorage(key, value);

async function loadPdfJs() {
  const library = await import(`${location.origin}/pdf.min.mjs`);
  library.GlobalWorkerOptions.workerSrc = "/pdf.worker.min.mjs";
  return (window.pdfjsLib = library);
}

const obsidian = {
  ...{ ...mocks, ...components, ...files, ...icons, ...popups, ...rows, ...tabs, ...views },
  MarkdownRenderer,
  SecretStorage,
  getLanguage: () => language,
  loadPdfJs,
  requestUrl,
  request: (given) => requestUrl(given).text,
};

const vault = new files.Vault();
await vault.start(new (isPhone ? files.CapacitorAdapter : files.FileSystemAdapter)(root));
const app = { vault, ...files.linksOf(vault), ...neighbours(options), loadLocalStorage, saveLocalStorage };
Object.assign(app, {
  secretStorage: new SecretStorage(),
  workspace: new Workspace(app),
  setting: new tabs.SettingsWindow(app),
});
document.body.createDiv("notice-container");
const [script, styles, manifest] = await Promise.all(
  ["main.js", "styles.css", "manifest.json"].map(async (name) => (await fetch(`/plugin/${name}`)).text()),
);
document.head.createEl("style", { text: styles });

async function load() {
  const [module, modules] = [{ exports: {} }, { obsidian, "@codemirror/state": state, "@codemirror/view": view }];
  new Function("require", "module", script)((name) => modules[name], module);
  const plugin = (window.host.plugin = new module.exports.default(app, JSON.parse(manifest)));
  plugin.loadData = () => vault.adapter.read(DATA).then(JSON.parse, () => null);
  plugin.saveData = (data) => vault.adapter.write(DATA, JSON.stringify(data));
  plugin.addSettingTab = (tab) => app.setting.addSettingTab(tab);
  // As the app does, and the mock does not, this waits for `onload`.
  plugin.loaded__ = true;
  await plugin.onload();
  if (!isPhone) document.body.createDiv("status-bar").append(...plugin.statusBarItems__);
}

/** As the app does, this does not wait for what the plugin began while it was unloading. */
async function unload() {
  const { plugin } = window.host;
  app.setting.removeSettingTabs();
  plugin.unload();
  document.querySelector(".status-bar")?.remove();
  for (const leaf of [...app.workspace.leaves]) await leaf.detach();
}

async function quit() {
  const begun = [];
  app.workspace.trigger("quit", { add: (task) => begun.push(task()), addPromise: (task) => begun.push(task) });
  await Promise.all(begun);
}

/** The app decodes an address's parameters itself, and takes a plus sign for a plus sign. */
function follow(address) {
  const [, action, query = ""] = /^obsidian:\/\/([^?]*?)\/?(?:\?(.*))?$/s.exec(address);
  const pairs = query.split("&").map((pair) => /^([^=]*)(?:=(.*))?$/s.exec(pair));
  const given = pairs.filter(([pair]) => pair).map(([, name, value = "true"]) => [name, decodeURIComponent(value)]);
  void window.host.plugin.obsidianProtocolHandlers__.get(action)({ ...Object.fromEntries(given), action });
}

function setVisible(isVisible) {
  const values = { hidden: !isVisible, visibilityState: isVisible ? "visible" : "hidden" };
  for (const [name, value] of Object.entries(values)) {
    Object.defineProperty(document, name, { value, configurable: true });
  }
  document.dispatchEvent(new Event("visibilitychange"));
}

window.host = {
  ...{ app, obsidian, unload, quit, follow, setVisible, closeDatabases },
  ran: [],
  viewed: [],
  // In a task of its own, so that a benchmark sees what loading costs.
  load: () => new Promise((resolve) => setTimeout(() => resolve(load()))),
  open: (path, mode) => app.workspace.getLeaf(false).openFile(vault.getFileByPath(path), { state: { mode } }),
  command(id) {
    const { callback, checkCallback } = window.host.plugin.commands__.get(id);
    return callback ? void callback() : checkCallback(false);
  },
};
