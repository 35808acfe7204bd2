// Saves very large notes into a vault, one at a time, and times the queries that are asked meanwhile.
// usage: node test/bench/large-notes.js
import { setTimeout } from "node:timers/promises";
import { quantile, RunningVault, timed } from "./running-vault.js";

const WATCHED_MS = 4000;

const sentence = (at) => `The ferry ${at.toString(36)} left [[Harbour]] with ${at % 97} crates of 茶叶 aboard.`;
const repeated = (times, part, between) => Array.from({ length: times }, (_, at) => part(at)).join(between);
const NOTES = {
  "no large note": "A ferry.",
  "2 MB of paragraphs": repeated(10_000, (at) => repeated(3, (part) => sentence(3 * at + part), " "), "\n\n"),
  "a table of 5,000 rows": `| No. | What |\n| - | - |\n${repeated(5000, (at) => `| ${at} | ${sentence(at)} |`, "\n")}`,
  "a line of 1 MB": repeated(16_000, sentence, " "),
};

const vault = new RunningVault();
try {
  vault.write("Harbour.md", "Boats tie up here.\n");
  await vault.start();
  await vault.settled();
  const ask = (query) => timed(() => vault.ask("recall", { query }));
  await ask("Load the model.");
  const rows = {};
  for (const [name, text] of Object.entries(NOTES)) {
    vault.write("Large.md", text);
    const times = [];
    const until = Date.now() + WATCHED_MS;
    for (; Date.now() < until; await setTimeout(20)) {
      times.push(await ask(`Which ferry carried ${times.length} crates?`));
    }
    const { results } = await vault.ask("recall", { query: "ferry", routes: ["keyword"] });
    if (!results.some((result) => text.includes(result.text))) throw new Error(`${name} was not indexed in time`);
    const [median, slowest] = [0.5, 1].map((share) => Math.round(quantile(times, share)));
    rows[name] = { KB: Math.round(Buffer.byteLength(text) / 1024), "median, ms": median, "slowest, ms": slowest };
  }
  console.table(rows);
} finally {
  await vault.remove();
}
