// Times a daemon and a command on a vault that holds years of conversations.
// usage: node test/bench/conversations.js SETS MEGABYTES...
// SETS is a folder of labelled sets, as for `npm run bench`. Their paragraphs become the turns.
import { readdirSync, statSync } from "node:fs";
import { setsIn } from "./recall/sets.js";
import { quantile, RunningVault, timed } from "./running-vault.js";

const [folder, ...sizes] = process.argv.slice(2);
if (!folder || sizes.length === 0 || !sizes.every((size) => Number(size) > 0)) {
  throw new Error("usage: node test/bench/conversations.js SETS MEGABYTES...");
}
const TURNS = 60;
const OLDEST = "We settled on cone six for the celadon glaze.";

const sets = setsIn(folder);
const paragraphs = sets
  .flatMap(({ corpus }) => corpus.flatMap(({ text }) => text.split("\n\n")))
  .filter((text) => /^\p{L}.{80}/u.test(text));
const questions = sets.flatMap(({ queries }) => queries.slice(0, 20).map(({ query }) => query.slice(0, 200)));

/** Long words change with each pass through the paragraphs, so that the vocabulary grows as it would. */
function turnAt(number) {
  const round = Math.floor(number / paragraphs.length).toString(36);
  return paragraphs[(number * 7919) % paragraphs.length].replace(/[a-z]{11,}/g, `$&${round}`);
}

function writeConversations(vault, bytes) {
  for (let number = 0, written = 0; written < bytes; number++) {
    const day = new Date(Date.UTC(2024, 0, 1 + Math.floor(number / 20))).toISOString().slice(0, 10);
    const turns = Array.from({ length: TURNS }, (_, at) => {
      const words = number === 0 && at === 0 ? OLDEST : turnAt(number * TURNS + at);
      return `## ${at % 2 === 0 ? "You" : "Assistant"} · ${day} 10:00\n\n${words}\n`;
    });
    const text = `---\ndate: ${day}\nlearn: false\n---\n\n${turns.join("\n")}`;
    vault.write(`Notewell/Conversations/${day.slice(0, 7)}/${day} Talk ${number}.md`, text);
    written += Buffer.byteLength(text);
  }
}

async function measure(megabytes) {
  const vault = new RunningVault({ NOTEWELL_SEMANTIC: "off" });
  const [figures, times] = [{}, []];
  try {
    await vault.notewell("init");
    // Committing them would be timed along with the index.
    vault.write(".gitignore", "Notewell/Conversations/\n");
    writeConversations(vault, megabytes * 1024 * 1024);
    figures["first index, ms"] = await timed(() => vault.start());
    await vault.stop();
    figures["restart, ms"] = await timed(() => vault.start());
    for (const query of questions) times.push(await timed(() => vault.ask("recall", { query })));
    figures["a question, p95, ms"] = quantile(times, 0.95);
    figures.passages = (await vault.ask("status")).passages;
    figures["memory, MB"] = await vault.megabytes();
    await vault.stop();
    figures["recall with no daemon, ms"] = await timed(async () => {
      const { results } = await vault.notewell("recall", "celadon glaze");
      if (!results[0]?.text.includes(OLDEST)) throw new Error("the oldest conversation was not found");
    });
    const cache = readdirSync(vault.file(".notewell/cache")).map((name) => vault.file(`.notewell/cache/${name}`));
    figures["index on disk, MB"] = cache.reduce((sum, file) => sum + statSync(file).size, 0) / 1024 / 1024;
  } finally {
    await vault.remove();
  }
  return Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, Math.round(value)]));
}

const table = {};
for (const size of sizes) table[`${size} MB`] = await measure(Number(size));
console.table(table);
