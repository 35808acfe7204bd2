// Runs the built plugin in the stand-in app, and reports the main thread's longest task in each stage.
// The vault is copied first. It exits 1 if a task took over 50 ms, or over 100 ms on a slowed CPU.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { launchBrowser, openApp } from "../plugin/host/serve.js";

const USAGE =
  "usage: node test/bench/plugin.js VAULT [--screen desktop] [--slower 4] [--search-only] [--plugin FOLDER]";
const { values, positionals } = parseArgs({
  options: {
    screen: { type: "string", default: "phone" },
    slower: { type: "string", default: "1" },
    "search-only": { type: "boolean", default: false },
    // Another release's three files, to compare with.
    plugin: { type: "string", default: "dist/plugin" },
  },
  allowPositionals: true,
});
if (positionals.length !== 1) throw new Error(USAGE);
const MAX_TASK_MS = Number(values.slower) > 1 ? 100 : 50;

const root = mkdtempSync(join(tmpdir(), "notewell-bench-"));
cpSync(positionals[0], root, { recursive: true, filter: (file) => !/[\\/]\.[^\\/.][^\\/]*$/.test(file) });
cpSync(values.plugin, join(root, ".obsidian/plugins/notewell"), { recursive: true });
writeFileSync(join(root, ".obsidian/plugins/notewell/data.json"), '{"follow": true, "marks": true}');
const notes = readdirSync(root, { recursive: true })
  .filter((name) => name.endsWith(".md"))
  .sort();
const sample = (count) =>
  Array.from({ length: count }, (_, at) =>
    notes[Math.floor(((at + 0.5) * notes.length) / count)].replaceAll("\\", "/"),
  );
writeFileSync(join(root, "Benchmark draft.md"), `${readFileSync(join(root, sample(1)[0]), "utf8").slice(0, 3000)}\n\n`);

const browser = await launchBrowser();
const app = await openApp(browser, root, {
  screen: values.screen,
  waitsToLoad: true,
  choices: values["search-only"] ? undefined : { history: true, meaning: false },
  storage: { "notewell-first-run-shown": true },
});
const { page } = app;
page.setDefaultTimeout(600_000);
const session = await page.context().newCDPSession(page);
// A restart may give the page a new process, which runs at full speed until it is slowed again.
const slowDown = () => session.send("Emulation.setCPUThrottlingRate", { rate: Number(values.slower) });
const restart = () => app.quit().then(app.restart).then(slowDown);
await slowDown();

async function measure(work) {
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline", "blink.user_timing"] });
  await page.evaluate(() => performance.mark("stage"));
  const started = performance.now();
  await work();
  const seconds = (performance.now() - started) / 1000;
  const events = JSON.parse(await browser.stopTracing()).traceEvents;
  const main = events.find(({ name }) => name === "stage");
  const tasks = events.filter(
    ({ name, pid, tid, ts }) => name === "RunTask" && pid === main.pid && tid === main.tid && ts > main.ts,
  );
  const longest = (field) => Math.round(tasks.reduce((most, task) => Math.max(most, task[field] ?? 0), 0) / 1000);
  const over = tasks.filter(({ dur }) => dur > MAX_TASK_MS * 1000).length;
  return {
    seconds: Number(seconds.toFixed(1)),
    tasks: tasks.length,
    "longest (ms)": longest("dur"),
    "most CPU (ms)": longest("tdur"),
    over,
  };
}

function isIndexed() {
  const { children__, statusBarItems__ } = window.host.plugin;
  const client = children__.find((child) => "searchStatus" in child);
  // The first release says so only in its status bar.
  if (!client) return statusBarItems__[0].textContent === "";
  const status = client.status ?? client.searchStatus;
  return status !== undefined && !status.indexing && !status.progress;
}
const type = () => page.keyboard.type("Typing goes on, and 打字 too. ", { delay: 60 });
const { load } = app;
async function typeUntilIndexed() {
  await app.open("Benchmark draft.md");
  await page.keyboard.press("Control+End");
  do await type();
  while (!(await page.evaluate(isIndexed)));
}

const stages = {};
try {
  // The measure must be able to fail, so it is first shown a task that is too long.
  const block = (ms) =>
    new Promise((resolve) =>
      setTimeout(() => {
        for (const end = Date.now() + ms; Date.now() < end;);
        setTimeout(resolve, 20);
      }),
    );
  if ((await measure(() => page.evaluate(block, MAX_TASK_MS + 20))).over === 0)
    throw new Error("The trace missed a long task.");

  // The stand-in has just listed the vault, and its own garbage must not be counted.
  await page.waitForTimeout(3000);
  stages["loading main.js"] = await measure(load);
  stages["first index, while typing"] = await measure(typeUntilIndexed);
  stages["typing, after the first index"] = await measure(async () => {
    for (let round = 0; round < 8; round++) await type();
  });
  const waits = [];
  const recall = async () => {
    const started = performance.now();
    await window.host.plugin.commands__.get("recall").callback();
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return Math.round(performance.now() - started);
  };
  const recalls = [];
  for (const path of sample(20)) {
    // Opening a note is the stand-in's work, and is not counted.
    await app.open(path);
    await page.waitForTimeout(200);
    recalls.push(await measure(async () => waits.push(await page.evaluate(recall))));
  }
  stages["recall for a note, worst of 20"] = recalls.sort((a, b) => b["longest (ms)"] - a["longest (ms)"])[0];
  await restart();
  stages["restart from the cache, while typing"] = await measure(() => load().then(typeUntilIndexed));
  console.table(stages);
  const reads = await page.evaluate(() => window.host.app.vault.reads);
  await restart();
  const opened = performance.now();
  await load();
  await app.open("Benchmark draft.md");
  await app.command("recall");
  await page.locator(".notewell-card").first().waitFor();
  console.log(`From loading the plugin to the first card, once indexed: ${Math.round(performance.now() - opened)} ms.`);
  console.log(
    `${notes.length} notes; ${reads} read after the restart. From command to cards: median ${waits.sort((a, b) => a - b)[10]} ms, most ${waits.at(-1)} ms.`,
  );
  if (app.errors.length > 0) throw new Error(app.errors.join("\n"));
  process.exitCode = Object.values(stages).some(({ over }) => over > 0) ? 1 : 0;
} finally {
  await app.close();
  await browser.close();
  rmSync(root, { recursive: true });
}
