// Opens the stand-in app in Chromium, and gives a test its controls.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { dataAdapter } from "./adapter.js";
import { isLoopback, Network } from "./network.js";
import { Processes, withoutGit } from "./processes.js";
import { serve } from "./server.js";

const SCREENS = {
  desktop: { viewport: { width: 1200, height: 760 } },
  phone: { viewport: { width: 375, height: 720 }, hasTouch: true, isMobile: true },
};
const PHONE_BODY_BYTES = 16 * 1024 * 1024;

const DEFAULTS = {
  screen: "desktop",
  /** A phone is an iPhone unless this is set. */
  android: false,
  theme: "light",
  language: "en",
  scale: 1,
  /** The plugin is not loaded until the test calls `load`. */
  waitsToLoad: false,
  /** The answers to the first screen, and any other entries of local storage. */
  choices: undefined,
  storage: {},
  /** The environment of a computer's workers. By default it has an empty home. */
  env: undefined,
  /** Whether a computer has git, and gives its workers Node. */
  git: true,
  node: true,
  /** Whether workers may be started, and WebAssembly gets its memory in the browser. */
  workers: true,
  wasm: true,
  /** See `dataAdapter`. */
  delayMs: 0,
  caseBlind: false,
  /** The ids of the other plugins that are on, and whether Obsidian Sync is connected. */
  plugins: [],
  obsidianSync: false,
  /** A folder with the plugin's three files, to load in place of the vault's copy. */
  pluginFolder: undefined,
};

export const chromiumPath =
  process.env.CHROMIUM ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) =>
      ["chromium", "chromium-browser", "google-chrome", "chrome.exe"].map((name) => join(folder, name)),
    )
    .find((file) => existsSync(file));

export const launchBrowser = () =>
  chromium.launch({ executablePath: chromiumPath, args: ["--disable-gpu", "--disable-quic", "--no-first-run"] });

function envWithHome(home) {
  const kept = Object.entries(process.env).filter(([name]) => /^(path|pathext|systemroot|te?mp|tmpdir)$/i.test(name));
  const own = { HOME: home, USERPROFILE: home, NOTEWELL_HOME: join(home, "notewell"), GIT_CONFIG_NOSYSTEM: "1" };
  return { ...Object.fromEntries(kept), ...own };
}

/** Opens a vault in the stand-in, with the plugin that is installed in it. `errors` collects what nothing caught. */
export async function openApp(browser, root, given = {}) {
  const options = { ...DEFAULTS, ...given };
  const isPhone = options.screen === "phone";
  const home = options.env ? undefined : mkdtempSync(join(tmpdir(), "notewell-home-"));
  const errors = [];
  const network = new Network(options.maxBodyBytes ?? (isPhone ? PHONE_BODY_BYTES : Infinity), errors);
  const processes = new Processes(errors);
  let run;
  const server = await serve(root, { run: () => run, network, processes });
  const context = await browser.newContext({
    ...SCREENS[options.screen],
    deviceScaleFactor: options.scale,
    permissions: ["clipboard-write"],
  });
  const page = await context.newPage();
  page.on("pageerror", (error) => errors.push(error.stack));
  await page.route(
    (url) => !isLoopback(url.hostname) && url.protocol !== "blob:",
    (route) => (errors.push(`Fetched ${route.request().url()}`), route.abort()),
  );
  const inPage = (name, ...input) => page.evaluate(([called, all]) => window.host[called](...all), [name, input]);

  /** Ends the app with no warning. */
  async function kill() {
    run?.adapter.device.kill();
    await processes.kill();
    await page.goto("about:blank");
  }

  /** Kills the app and opens it again, with any options changed for this run. Storage, secrets and the vault remain. */
  async function restart(changes = {}) {
    if (run) await kill();
    const now = { ...options, ...(run && { choices: undefined, storage: {} }), ...changes };
    const { env = envWithHome(home), git, choices, ...forPage } = now;
    const adapter = dataAdapter(root, now);
    for (const path of run?.adapter.device.unreadable ?? []) adapter.device.unreadable.add(path);
    run = { ...now, adapter, env: git ? env : withoutGit(env) };
    const storage = { ...now.storage, "notewell-choices": choices };
    const query = { options: JSON.stringify({ ...forPage, root, storage, node: now.node && !isPhone }) };
    await page.goto(`${server.url}/?${new URLSearchParams(query)}`);
    await page.waitForFunction(() => window.host, undefined, { timeout: 120_000 });
    if (!now.waitsToLoad) await inPage("load");
  }

  async function close() {
    run.adapter.device.kill();
    await context.close();
    await Promise.all([server.close(), processes.kill()]);
    if (home) rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }

  await restart().catch((error) =>
    close().then(() => Promise.reject(new Error([error.message, ...errors].join("\n")))),
  );
  return {
    ...{ page, errors, network, restart, kill, close },
    load: () => inPage("load"),
    unload: () => inPage("unload"),
    quit: () => inPage("quit").then(kill),
    open: (path, mode) => inPage("open", path, mode),
    command: (id) => inPage("command", id),
    follow: (address) => inPage("follow", address),
    text: () => page.evaluate(() => window.host.app.workspace.getMostRecentLeaf().view.editor.getValue()),
    openSettings: () =>
      page.evaluate(() => (window.host.app.setting.open(), void window.host.app.setting.openTabById("notewell"))),
    /** The row of a setting, by its exact name. */
    setting: (name) =>
      page.locator(".setting-item", { has: page.locator(".setting-item-name").getByText(name, { exact: true }) }),
    secrets: () => page.evaluate(() => window.host.app.loadLocalStorage("secrets") ?? {}),
    /** The Node processes of the workers that are running. Each has its worker's `name`. */
    processes: () => [...processes.running],
    /** The disk's faults in this run. See `dataAdapter`. After its `killAt`, call `restart`. */
    device: () => run.adapter.device,
    hide: () => inPage("setVisible", false),
    show: () => inPage("setVisible", true),
    closeDatabases: () => inPage("closeDatabases"),
    async evictDatabases() {
      const session = await context.newCDPSession(page);
      await session.send("Storage.clearDataForOrigin", { origin: server.url, storageTypes: "indexeddb,cache_storage" });
    },
  };
}
