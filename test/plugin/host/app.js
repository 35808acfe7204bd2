// A small stand-in for the Obsidian app, written from its typings and docs. It is not the app, and may differ from it.
import "./helpers.js";
import "./theme.css";
import * as state from "@codemirror/state";
import * as view from "@codemirror/view";
// The last set of icons that Obsidian is documented to hold. An unknown name throws here.
import icons from "lucide-static/icon-nodes.json";
import * as mocks from "obsidian-test-mocks/obsidian";
import { MarkdownRenderer } from "./markdown.js";
import * as popups from "./popups.js";
import { call, linksOf, Vault } from "./vault.js";
import * as views from "./views.js";
import { Workspace } from "./workspace.js";

const PLUGIN = ".obsidian/plugins/notewell";
const { screen, theme, language, root } = Object.fromEntries(new URLSearchParams(location.search));
const isPhone = screen === "phone";

Object.assign(mocks.Platform, { isMobile: isPhone, isPhone, isDesktop: !isPhone, isDesktopApp: !isPhone });
document.documentElement.lang = language;
document.body.addClass(`theme-${theme}`, ...(isPhone ? ["is-mobile", "is-phone"] : []));

function setIcon(parent, name) {
  parent.empty();
  const svg = parent.createSvg("svg", { cls: "svg-icon", attr: { viewBox: "0 0 24 24" } });
  for (const [tag, attr] of icons[name]) svg.createSvg(tag, { attr });
}

const obsidian = {
  ...mocks,
  ...popups,
  ...views,
  MarkdownRenderer,
  setIcon,
  setTooltip: (el, text) => el.setAttribute("aria-label", text),
  getLanguage: () => language,
  requestUrl: (request) => call("request", request),
};

const vault = new Vault();
await vault.start(root);
const app = {
  vault,
  ...linksOf(vault),
  loadLocalStorage: (key) => JSON.parse(localStorage.getItem(key)),
  saveLocalStorage: (key, value) => localStorage.setItem(key, JSON.stringify(value)),
};
app.workspace = new Workspace(app);
document.body.createDiv("notice-container");
const [script, styles, manifest] = await Promise.all(
  ["main.js", "styles.css", "manifest.json"].map((name) => call("read", `${PLUGIN}/${name}`)),
);
document.head.createEl("style", { text: styles });

async function load() {
  const [module, modules] = [{ exports: {} }, { obsidian, "@codemirror/state": state, "@codemirror/view": view }];
  new Function("require", "module", script)((name) => modules[name], module);
  const plugin = (window.host.plugin = new module.exports.default(app, JSON.parse(manifest)));
  plugin.loadData = () => call("read", `${PLUGIN}/data.json`).then(JSON.parse, () => null);
  plugin.saveData = (data) => call("write", `${PLUGIN}/data.json`, JSON.stringify(data), "w");
  // As the app does, and the mock does not, this waits for `onload`.
  plugin.loaded__ = true;
  await plugin.onload();
  if (!isPhone) document.body.createDiv("status-bar").append(...plugin.statusBarItems__);
}

window.host = {
  app,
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
