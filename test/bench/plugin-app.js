// What the plugin's benchmarks share: a copy of a vault in the stand-in app, a slower CPU, and the engine's memory.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Worker } from "node:worker_threads";
import { launchBrowser, openApp } from "../plugin/host/serve.js";

export const DRAFT = "Benchmark draft.md";
const OPTIONS = "VAULT [--screen desktop] [--no-git] [--slower 4] [--search-only] [--plugin FOLDER]";

/** Chromium's own throttle leaves workers at full speed, so the page's whole process is stopped for part of the time. */
const THROTTLE = `
const { pid, slower, stop } = require("node:worker_threads").workerData;
try {
  while (!Atomics.load(stop, 0)) {
    process.kill(pid, "SIGSTOP");
    Atomics.wait(stop, 0, 0, 2 * (slower - 1));
    process.kill(pid, "SIGCONT");
    Atomics.wait(stop, 0, 0, 2);
  }
} catch {}`;

export function isIndexed() {
  const { children__, statusBarItems__ } = window.host.plugin;
  const client = children__.find((child) => "searchStatus" in child);
  // The first release says so only in its status bar.
  if (!client) return statusBarItems__[0].textContent === "";
  const status = client.status ?? client.searchStatus;
  return status !== undefined && !status.indexing && !status.progress;
}

export async function benchApp(preferences = {}) {
  const { values, positionals } = parseArgs({
    options: {
      screen: { type: "string", default: "phone" },
      slower: { type: "string", default: "1" },
      "no-git": { type: "boolean", default: false },
      "search-only": { type: "boolean", default: false },
      // Another release's three files, to compare with.
      plugin: { type: "string", default: "dist/plugin" },
    },
    allowPositionals: true,
  });
  if (positionals.length !== 1) throw new Error(`usage: node ${process.argv[1]} ${OPTIONS}`);
  const slower = Number(values.slower);

  const root = mkdtempSync(join(tmpdir(), "notewell-bench-"));
  cpSync(positionals[0], root, { recursive: true, filter: (file) => !/[\\/]\.[^\\/.][^\\/]*$/.test(file) });
  cpSync(values.plugin, join(root, ".obsidian/plugins/notewell"), { recursive: true });
  writeFileSync(join(root, ".obsidian/plugins/notewell/data.json"), JSON.stringify(preferences));
  const notes = readdirSync(root, { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .sort();
  const sample = (count) =>
    Array.from({ length: count }, (_, at) =>
      notes[Math.floor(((at + 0.5) * notes.length) / count)].replaceAll("\\", "/"),
    );
  writeFileSync(join(root, DRAFT), `${readFileSync(join(root, sample(1)[0]), "utf8").slice(0, 3000)}\n\n`);

  const browser = await launchBrowser();
  const app = await openApp(browser, root, {
    screen: values.screen,
    git: !values["no-git"],
    waitsToLoad: true,
    choices: values["search-only"] ? undefined : { history: true, meaning: false },
    storage: { "notewell-first-run-shown": true },
  });
  app.page.setDefaultTimeout(600_000);
  const session = await browser.newBrowserCDPSession();
  let stopThrottle = async () => {};

  async function slowDown() {
    if (slower === 1) return;
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const stop = new Int32Array(new SharedArrayBuffer(4));
    const ended = processInfo
      .filter(({ type }) => type === "renderer")
      .map(({ id }) => new Worker(THROTTLE, { eval: true, workerData: { pid: id, slower, stop } }))
      .map((worker) => new Promise((resolve) => worker.on("exit", resolve)));
    stopThrottle = () => (Atomics.store(stop, 0, 1), Promise.all(ended));
  }

  let lastId = 0;
  async function askWorker(sessionId, method) {
    const id = ++lastId;
    const answer = new Promise((resolve) => {
      const listen = ({ message }) => {
        if (JSON.parse(message).id !== id) return;
        session.off("Target.receivedMessageFromTarget", listen);
        resolve(JSON.parse(message).result);
      };
      session.on("Target.receivedMessageFromTarget", listen);
    });
    await session.send("Target.sendMessageToTarget", { sessionId, message: JSON.stringify({ id, method }) });
    return answer;
  }

  /** On a computer, all of the engine's process. On a phone, its worker's heap and buffers, garbage included. */
  async function engineMegabytes() {
    const child = app.processes().find(({ name }) => name === "Notewell engine");
    if (child) return Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", `${child.pid}`])) / 1024);
    const { targetInfos } = await session.send("Target.getTargets");
    const { targetId } = targetInfos.find(({ title }) => title === "Notewell engine") ?? {};
    if (!targetId) return undefined;
    const { sessionId } = await session.send("Target.attachToTarget", { targetId });
    const usage = await askWorker(sessionId, "Runtime.getHeapUsage");
    await session.send("Target.detachFromTarget", { sessionId });
    return Math.round((usage.totalSize + usage.embedderHeapUsedSize + usage.backingStorageSize) / 2 ** 20);
  }

  return {
    ...{ app, browser, root, notes, sample, slower, slowDown, engineMegabytes },
    async restart() {
      await stopThrottle();
      await app.quit().then(app.restart);
      // The stand-in has just listed the vault, and its own garbage must not be counted.
      await app.page.waitForTimeout(2000);
      await slowDown();
    },
    async close() {
      await stopThrottle();
      await app.close();
      await browser.close();
      rmSync(root, { recursive: true });
      if (app.errors.length > 0) throw new Error(app.errors.join("\n"));
    },
  };
}
