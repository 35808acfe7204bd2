// Keeps a daemon under edits, renames, checkouts, learning, syncing and queries, all at once.
// usage: node test/bench/soak.js VAULT [MINUTES]
// The vault is copied first. It exits 1 on any error, if memory grows, or if the live index differs from a fresh one.
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { quantile, RunningVault, timed } from "./running-vault.js";

const [source, minutes = "30"] = process.argv.slice(2);
if (!source || !(Number(minutes) > 0)) throw new Error("usage: node test/bench/soak.js VAULT [MINUTES]");
const MAX_GROWTH = 1.1;
const CLIENTS = 3;

const vault = new RunningVault();
vault.copyFrom(source);
const [remote, other, branches] = ["remote.git", "other", "branches"].map((name) => join(vault.base, name));
const notes = readdirSync(vault.root, { recursive: true }).filter((path) => /^(?!\.|Notewell).*\.md$/.test(path));
const pick = (items) => items[Math.floor(Math.random() * items.length)];
const texts = notes.slice(0, 2000).map((path) => readFileSync(vault.file(path), "utf8"));
const someWords = (length) => {
  const text = pick(texts.filter((each) => each.length > length));
  return text
    .slice(Math.floor(Math.random() * (text.length - length)))
    .slice(0, length)
    .toWellFormed();
};
// Each kind of work has notes of its own, so that the vault keeps its size and what goes wrong is the daemon's doing.
const [edited, renamed, checkedOut, synced] = [0, 1, 2, 3].map((part) =>
  notes.filter((_, at) => at % 4 === part).slice(0, 200),
);
const withNewEnd = (file) =>
  writeFileSync(file, `${readFileSync(file, "utf8").split("\n\nLately: ")[0]}\n\nLately: ${someWords(200)}\n`);

const queryTimes = [];
const memory = [];
let turn = 0;
const WORK = {
  edits: [200, () => withNewEnd(vault.file(pick(edited)))],
  renames: [
    1000,
    () => {
      const file = vault.file(pick(renamed));
      const names = [file, file.replace(/\.md$/, " moved.md")];
      renameSync(...(existsSync(file) ? names : names.reverse()));
    },
  ],
  // The files change as in a switch of branch, while the daemon keeps its own branch and index to commit with.
  checkouts: [
    20_000,
    () => {
      const args = ["--literal-pathspecs", "--work-tree", vault.root, "restore", "--source", pick(["one", "two"])];
      return vault.git([...args, "--", ...checkedOut.map((path) => path.replaceAll("\\", "/"))], branches);
    },
  ],
  conversations: [
    15_000,
    async () => {
      const file = join(vault.base, "chat.md");
      writeFileSync(file, `User: Remember that crate ${++turn} holds ${turn * 7} bowls.\n\nAssistant: I will.\n`);
      await vault.ask("learn", { files: [file], remoteIsPrivate: true });
    },
  ],
  syncs: [
    10_000,
    async () => {
      withNewEnd(join(other, pick(synced)));
      await vault.git(["commit", "--allow-empty", "-am", "Edit"], other);
      await vault.git(["pull", "--rebase"], other);
      // The daemon may have pushed since, and then this commit goes with the next.
      await vault.git(["push"], other).catch(() => undefined);
      const { state, reason } = await vault.ask("sync");
      if (state !== "synced") throw new Error(`${state}: ${reason}`);
    },
  ],
  ...Object.fromEntries(
    Array.from({ length: CLIENTS }, (_, client) => [
      `queries of client ${client + 1}`,
      [
        500,
        async () =>
          queryTimes.push(
            await timed(() => vault.ask("recall", { query: `On ${someWords(client === 0 ? 1000 : 60)}` })),
          ),
      ],
    ]),
  ),
  "looks at memory": [5000, async () => memory.push(await vault.megabytes())],
};

async function prepare() {
  await vault.git(["init", "--bare", "--initial-branch=main", remote]);
  await vault.notewell("init");
  await vault.notewell("sync", "remote", remote);
  for (const clone of [other, branches]) await vault.git(["clone", remote, clone]);
  await vault.git(["branch", "one"], branches);
  await vault.git(["switch", "-c", "two"], branches);
  for (const path of checkedOut) withNewEnd(join(branches, path));
  await vault.git(["commit", "-am", "Another version"], branches);
  await vault.start();
  await vault.settled();
}

async function answers(queries) {
  await vault.settled();
  const all = [(await vault.ask("status")).notes];
  for (const query of queries) all.push(await vault.ask("recall", { query }));
  return all;
}

try {
  await prepare();
  const until = Date.now() + Number(minutes) * 60_000;
  const tallies = {};
  const repeat = async ([name, [pauseMs, work]]) => {
    const tally = (tallies[name] = { done: 0, failed: 0 });
    for (; Date.now() < until && vault.isRunning; await setTimeout(pauseMs)) {
      try {
        await work();
        tally.done++;
      } catch (error) {
        tally.failed++;
        console.error(`${name}: ${error.message}`);
      }
    }
  };
  await Promise.all(Object.entries(WORK).map(repeat));

  await vault.ask("sync");
  await setTimeout(5000);
  const queries = Array.from({ length: 200 }, (_, at) => `On ${someWords(at % 4 === 0 ? 1000 : 60)}`);
  const live = await answers(queries);
  if (live.filter(({ results }) => results?.length > 0).length < queries.length / 2) {
    throw new Error("most queries found nothing, so comparing them would show nothing");
  }
  await vault.stop();
  const segments = readdirSync(vault.file(".notewell/cache")).filter((name) => name.startsWith("index-"));
  for (const name of segments) rmSync(vault.file(`.notewell/cache/${name}`));
  await vault.start();
  const fresh = await answers(queries);
  const differing = live.filter((answer, at) => !isDeepStrictEqual(answer, fresh[at])).length;

  // The first third is left out of the comparison, as caches fill in it.
  const third = Math.ceil(memory.length / 3);
  const thirds = [0, 1, 2].map((part) => quantile(memory.slice(part * third, (part + 1) * third), 0.5));
  console.table(tallies);
  console.table({
    "memory in each third, median, MB": thirds.join(", "),
    "segments at the end": segments.length,
    "a query: median, p95, slowest, ms": [0.5, 0.95, 1]
      .map((share) => Math.round(quantile(queryTimes, share)))
      .join(", "),
    "answers that differ from a fresh index's": `${differing} of ${live.length}`,
  });
  const hasFailed = Object.values(tallies).some(({ failed }) => failed > 0);
  process.exitCode = hasFailed || differing > 0 || thirds[2] > MAX_GROWTH * thirds[1] ? 1 : 0;
} finally {
  await vault.remove();
}
