// Times the plugin's first card, in a new vault and in an indexed one, and reads its engine's memory.
// The options are in plugin-app.js. The first index is built at full speed.
import { benchApp, DRAFT, isIndexed } from "./plugin-app.js";

const bench = await benchApp();
const { app, engineMegabytes } = bench;
const { page } = app;

async function msToFirstCard() {
  const started = performance.now();
  await app.load();
  await app.open(DRAFT);
  await app.command("recall");
  await page.locator(".notewell-card").first().waitFor();
  return Math.round(performance.now() - started);
}

try {
  const started = performance.now();
  console.log(`${bench.notes.length} notes. First card in a new vault: ${await msToFirstCard()} ms.`);
  const memory = [];
  // A change waits for the first commit, so this also says that the set-up is over.
  let isSetUp = false;
  void page
    .evaluate(() => window.host.plugin.children__[0].call("log", {}))
    .catch(() => {})
    .then(() => (isSetUp = true));
  do {
    memory.push((await engineMegabytes()) ?? 0);
    await page.waitForTimeout(500);
  } while (!isSetUp || !(await page.evaluate(isIndexed)));
  const seconds = Math.round((performance.now() - started) / 1000);
  console.log(`Indexed and committed after ${seconds} s, with at most ${Math.max(...memory)} MB.`);
  await page.waitForTimeout(10_000);

  const times = [];
  for (let run = 0; run < 3; run++) {
    await bench.restart();
    times.push(await msToFirstCard());
  }
  console.log(`First card once indexed, with the CPU ${bench.slower} times slower: ${times.join(", ")} ms.`);
  const inUse = [];
  for (const path of bench.sample(10)) {
    await app.open(path);
    await page.evaluate(() => window.host.plugin.commands__.get("recall").callback());
    inUse.push((await engineMegabytes()) ?? 0);
  }
  console.log(`Over ten more recalls, the engine took at most ${Math.max(...inUse)} MB.`);
} finally {
  await bench.close();
}
