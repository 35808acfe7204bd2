// Runs the built plugin in the stand-in app, and reports the main thread's longest task in each stage.
// The vault is copied first. It exits 1 if a task took over 50 ms, or over 100 ms on a slowed CPU.
// The options are in plugin-app.js.
import { benchApp, DRAFT, isIndexed } from "./plugin-app.js";

const bench = await benchApp({ follow: true, marks: true });
const { app, browser, notes, sample, restart } = bench;
const { page } = app;
const MAX_TASK_MS = bench.slower > 1 ? 100 : 50;
await bench.slowDown();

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

const type = () => page.keyboard.type("Typing goes on, and 打字 too. ", { delay: 60 });
const { load } = app;
async function typeUntilIndexed() {
  await app.open(DRAFT);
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
  if ((await measure(() => page.evaluate(block, MAX_TASK_MS + 20))).over === 0) {
    throw new Error("The trace missed a long task.");
  }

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
  console.log(
    `${notes.length} notes; ${reads} read after the restart. From command to cards: median ${waits.sort((a, b) => a - b)[10]} ms, most ${waits.at(-1)} ms.`,
  );
  process.exitCode = Object.values(stages).some(({ over }) => over > 0) ? 1 : 0;
} finally {
  await bench.close();
}
