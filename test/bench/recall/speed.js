import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { quantile, RunningVault, timed } from "../running-vault.js";
import { keepEmbeddings, lendEmbeddings } from "./embeddings.js";

const MAX_QUESTION_LENGTH = 250;
const MAX_DRAFT_LENGTH = 2000;
const SAVES = 21;
const COMMANDS = 5;
const NEW_NOTES = 1000;

/** The sets' notes in turn, then again in other folders with their long words changed, so that the vocabulary grows. */
function* notesFrom(sets, count) {
  const longest = Math.max(...sets.map(({ corpus }) => corpus.length));
  const mixed = Array.from({ length: longest }, (_, at) =>
    sets.flatMap(({ corpus }, set) => (corpus[at] ? { ...corpus[at], set } : [])),
  ).flat();
  for (let made = 0; made < count; made++) {
    const [round, { set, path, text }] = [Math.floor(made / mixed.length), mixed[made % mixed.length]];
    const varied = (words) => (round === 0 ? words : words.replace(/[a-z]{11,}/g, `$&${(round + 9).toString(36)}`));
    yield [`${round}-${set}/${varied(path)}`, varied(text)];
  }
}

async function p95Of(vault, queries) {
  const times = [];
  for (const query of queries) times.push(await timed(() => vault.ask("recall", { query })));
  return quantile(times, 0.95);
}

async function fromSaveToFound(vault, paths) {
  const times = [];
  for (const [at, path] of paths.entries()) {
    const query = `unheard${at}of`;
    appendFileSync(vault.file(path), `\n\n${query}\n`);
    const isFound = async () => (await vault.ask("recall", { query, routes: ["keyword"] })).results.length > 0;
    times.push(await timed(() => vault.until(isFound, 5, 60_000)));
  }
  return quantile(times, 0.5);
}

/** Asks for as long as a folder of new passages is being embedded. */
async function whileEmbedding(vault, questions) {
  const { notes, semantic } = await vault.settled();
  if (semantic === "off") return undefined;
  const unseen = Date.now().toString(36);
  for (let at = 0; at < NEW_NOTES; at++) {
    vault.write(
      `New/${at}.md`,
      `${unseen} ${questions
        .slice(at % 50)
        .slice(0, 6)
        .join(" ")}`,
    );
  }
  await vault.until(async () => (await vault.ask("status")).notes === notes + NEW_NOTES, 250);
  const times = [];
  for (const query of questions) {
    const ms = await timed(() => vault.ask("recall", { query: `${query}?` }));
    if ((await vault.ask("status")).semantic === "indexing") times.push(ms);
  }
  return quantile(times, 0.95);
}

export async function measureSpeed(sets, { notes, embeddings }) {
  const asked = sets.flatMap(({ queries }) =>
    queries.slice(0, 100).map(({ query }) => query.slice(0, MAX_DRAFT_LENGTH)),
  );
  const [vault, kept] = [new RunningVault(), embeddings && join(embeddings, "speed")];
  const figures = {};
  try {
    const paths = [];
    for (const [path, text] of notesFrom(sets, notes)) {
      vault.write(path, text);
      paths.push(path);
    }
    await vault.notewell("init");
    rmSync(vault.file(".notewell/cache"), { recursive: true, force: true });
    lendEmbeddings(kept, vault);
    figures["first keyword and link index, ms"] = await timed(() => vault.start());
    await vault.settled();
    await vault.stop();
    const commandTimes = [];
    for (const query of asked.slice(0, COMMANDS)) {
      commandTimes.push(await timed(() => vault.notewell("recall", `On ${query}`)));
    }
    figures["recall with no daemon, median, ms"] = quantile(commandTimes, 0.5);
    figures["restart to ready, ms"] = await timed(() => vault.start());
    await vault.settled();
    await vault.ask("recall", { query: "Load the model." });
    const isQuestion = (query) => query.length <= MAX_QUESTION_LENGTH;
    figures["a question, p95, ms"] = await p95Of(vault, asked.filter(isQuestion));
    figures["a draft, p95, ms"] = await p95Of(
      vault,
      asked.filter((query) => !isQuestion(query)),
    );
    figures["from a save to being found, median, ms"] = await fromSaveToFound(vault, paths.slice(0, SAVES));
    if (process.platform !== "win32") figures["memory, MB"] = await vault.megabytes();
    figures["a question while embedding, p95, ms"] = await whileEmbedding(vault, asked.filter(isQuestion));
  } finally {
    keepEmbeddings(kept, vault);
    await vault.remove();
  }
  return Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, value ? Math.round(value) : "none"]));
}
