import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { english } from "../../daemon/core/i18n.js";
import { Indexer } from "../../daemon/kernel/indexing/indexer.js";
import { indexCache } from "../../daemon/node/disk/index-cache.js";
import { indexThreads } from "../../daemon/node/disk/index-threads.js";
import { DiskNoteSource } from "../../daemon/node/disk/note-source.js";
import { VaultFolder } from "../../daemon/node/disk/vault-folder.js";
import { PrivateFolders } from "../../daemon/node/git/private-folders.js";
import { installation } from "../../daemon/node/installation.js";
import { recallIn } from "../support/catalog.js";
import { interrupted, notewellJson } from "../support/program.js";
import { folderWith } from "../support/vault.js";

const CACHE = ".notewell/cache";
const BIRDS = { "a.md": "A heron.", "b.md": "An egret.", "c.md": "A heron and a crane." };

/** About 3 MB, which is enough to be indexed on other threads. */
const MANY = Object.fromEntries(
  Array.from({ length: 120 }, (_, note) => [
    `${note}.md`,
    Array.from({ length: 25 }, (_, at) => `A heron n${note} p${at}. ${"Reeds and tides. ".repeat(55)}`).join("\n\n"),
  ]),
);

/** A file that was written a moment ago is read again at every scan, so these are made older. */
function write(folder, notes) {
  for (const [path, text] of Object.entries(notes)) {
    folder.write(path, text);
    utimesSync(folder.file(path), new Date(2030, 0, 1), new Date(2030, 0, 1));
  }
  return folder;
}

const segmentsOf = (folder) =>
  readdirSync(folder.file(CACHE)).flatMap((name) => (name.startsWith("index") ? folder.file(`${CACHE}/${name}`) : []));

/** One process's view of the vault. `read` lists the notes that it has read on its own thread. */
async function open(folder, { store = {}, workers, onRead = () => {} } = {}) {
  const vault = new VaultFolder(folder.root);
  const source = new DiskNoteSource(vault, new PrivateFolders(vault, async () => undefined));
  const [read, readNotes] = [[], source.read.bind(source)];
  source.read = (files) => {
    read.push(...files.map(({ file }) => vault.pathOf(file)));
    onRead(indexer);
    return readNotes(files);
  };
  const indexer = new Indexer(source, { ...indexCache(vault), ...store }, workers);
  onTestFinished(() => indexer.close());
  await indexer.refresh();
  const results = async (query) => (await indexer.read((catalog) => recallIn(catalog, { query }))).results;
  const paths = async (query) => (await results(query)).map(({ path }) => path).sort();
  return { indexer, read, results, paths };
}

async function indexed(notes) {
  const folder = write(folderWith(), notes);
  await (await open(folder)).indexer.close();
  return folder;
}

test("a start reads only the notes that changed, and forgets those that were deleted", async () => {
  const folder = write(await indexed(BIRDS), { "b.md": "A heron too." });
  folder.remove("c.md");

  const second = await open(folder);
  await second.indexer.close();
  const third = await open(folder);

  expect([second.read, third.read]).toEqual([["b.md"], []]);
  expect(await third.paths("heron")).toEqual(["a.md", "b.md"]);
});

test("a start never answers with what a note said before it was changed", async () => {
  const folder = write(await indexed(BIRDS), { "a.md": "A stork." });
  let whileIndexing;

  await open(folder, {
    onRead: (indexer) => (whileIndexing = indexer.read((catalog) => recallIn(catalog, { query: "heron" }))),
  });

  expect((await whileIndexing).results.map(({ path }) => path)).toEqual(["c.md"]);
});

test("a query reads a small part of the index", async () => {
  const folder = await indexed(MANY);
  const [store, size] = [
    indexCache(new VaultFolder(folder.root)),
    segmentsOf(folder).reduce((sum, file) => sum + statSync(file).size, 0),
  ];
  let bytes = 0;
  const counting = async (name) => {
    const file = await store.open(name);
    return { ...file, read: (start, length) => ((bytes += length), file.read(start, length)) };
  };

  const { paths } = await open(folder, { store: { open: counting } });

  expect(await paths("n7")).toContain("7.md");
  expect(bytes).toBeLessThan(size / 10);
});

const DAMAGE = [
  ["cut short", (bytes) => bytes.subarray(0, bytes.length / 2)],
  ["emptied", () => ""],
  ["zeroed", (bytes) => Buffer.alloc(bytes.length)],
  ["altered", (bytes) => Buffer.from(bytes.toString("latin1").replaceAll("heron", "stork"), "latin1")],
];

test.each(DAMAGE)("a segment that was %s, while closed or while open, is indexed again", async (_, damage) => {
  const folder = await indexed(BIRDS);
  const damageAll = () => segmentsOf(folder).forEach((file) => writeFileSync(file, damage(readFileSync(file))));
  const first = await open(folder);
  const right = await first.results("heron");

  damageAll();
  expect(await first.results("heron")).toEqual(right);
  await first.indexer.close();
  damageAll();
  const second = await open(folder);
  expect(await second.results("heron")).toEqual(right);
  await second.indexer.close();

  expect(right).toHaveLength(2);
  expect(segmentsOf(folder)).toHaveLength(1);
  expect((await open(folder)).read).toEqual([]);
});

test("with a full disk every answer is still right, status says why, and the index is saved once there is room", async () => {
  const folder = write(folderWith(), BIRDS);
  const store = indexCache(new VaultFolder(folder.root));
  let isFull = true;
  const full = Object.assign(new Error("ENOSPC"), { code: "ENOSPC" });
  const { indexer, paths } = await open(folder, {
    store: { write: (name, bytes) => (isFull ? Promise.reject(full) : store.write(name, bytes)) },
  });

  await indexer.save();
  expect(await paths("heron")).toEqual(["a.md", "c.md"]);
  expect(indexer.report().warnings.map(({ reason }) => english(reason))).toEqual([
    expect.stringContaining("disk is full"),
  ]);

  isFull = false;
  await indexer.save();
  expect(indexer.report().warnings).toEqual([]);
  expect((await open(folder)).read).toEqual([]);
});

test("a process goes on answering when another replaces its segments, or the cache is deleted", async () => {
  const folder = await indexed(BIRDS);
  const [first, before] = [await open(folder), segmentsOf(folder)];
  write(folder, BIRDS);
  await (await open(folder)).indexer.close();
  expect(segmentsOf(folder)).not.toContain(before[0]);
  expect(await first.paths("heron")).toEqual(["a.md", "c.md"]);

  rmSync(folder.file(CACHE), { recursive: true });
  write(folder, { "d.md": "A third heron." });
  await first.indexer.refresh("d.md");

  expect(await first.paths("heron")).toEqual(["a.md", "c.md", "d.md"]);
});

test("two first indexes at once both answer, and leave one copy after the next start", async () => {
  const folder = write(folderWith(), BIRDS);
  const both = await Promise.all([open(folder), open(folder)]);
  expect(await Promise.all(both.map(({ paths }) => paths("egret")))).toEqual([["b.md"], ["b.md"]]);
  await Promise.all(both.map(({ indexer }) => indexer.close()));

  const third = await open(folder);
  await third.indexer.close();

  expect([third.read, segmentsOf(folder).length]).toEqual([[], 1]);
});

test("hundreds of saves leave few segments, and each save is found while they are merged", async () => {
  const folder = await indexed(BIRDS);
  const { indexer, paths, results } = await open(folder);

  for (let save = 0; save < 200; save++) {
    const path = `log/${save % 40}.md`;
    write(folder, { [path]: `Save s${save}x. ${"The tide turns. ".repeat(200)}` });
    if (save % 7 === 6) folder.remove(`log/${(save - 1) % 40}.md`);
    await indexer.refresh("log");
    await setImmediate();
    expect(await paths(`s${save}x`)).toEqual([path]);
    expect(await paths(`s${save - (save % 7 === 6 ? 1 : 40)}x`)).toEqual([]);
  }
  const live = await results("tide heron");
  await indexer.close();

  expect(segmentsOf(folder).length).toBeLessThan(10);
  expect(await (await open(folder)).results("tide heron")).toEqual(live);
  rmSync(folder.file(CACHE), { recursive: true });
  expect(await (await open(folder)).results("tide heron")).toEqual(live);
});

test("the room of deleted notes is given back", async () => {
  const folder = await indexed(MANY);
  const size = () => segmentsOf(folder).reduce((sum, file) => sum + statSync(file).size, 0);
  const before = size();
  for (const path of Object.keys(MANY).filter((_, at) => at % 10 > 0)) folder.remove(path);

  for (let start = 0; start < 2; start++) await (await open(folder)).indexer.close();

  expect(size()).toBeLessThan(before / 5);
});

test("threads give the same index as one thread does, and a thread that fails loses nothing", async () => {
  const folder = write(folderWith(), MANY);
  const answerWith = async (workerFile) => {
    rmSync(folder.file(CACHE), { recursive: true, force: true });
    const { read, results } = await open(folder, { workers: workerFile && { ...indexThreads(workerFile), count: 3 } });
    return [read.length, await results("heron n7 p3")];
  };

  const [, right] = await answerWith(undefined);

  expect(right[0].path).toBe("7.md");
  expect(await answerWith(installation.indexWorker)).toEqual([0, right]);
  expect(await answerWith(folder.file("no-such-worker.js"))).toEqual([120, right]);
});

test("a first index that is stopped part of the way goes on from there at the next start", async () => {
  const folder = write(folderWith(), MANY);
  let batches = 0;
  const first = await open(folder, { onRead: (indexer) => ++batches === 2 && indexer.halt() });
  const done = first.indexer.catalog.noteCount;
  await first.indexer.close();

  const second = await open(folder);

  expect([first.indexer.wasCutShort, second.indexer.wasCutShort]).toEqual([true, false]);
  expect(done).toBeGreaterThan(0);
  expect(done).toBeLessThan(120);
  expect([second.read.length, second.indexer.catalog.noteCount]).toEqual([120 - done, 120]);
});

test("after a kill at any step of indexing, the next command answers as if nothing had happened", async () => {
  const folder = write(folderWith(), MANY);
  const args = ["recall", "heron n7 p3", "--vault", folder.root];
  await folder.init();
  const right = await notewellJson(folder, args);
  let kills = 0;

  for (let step = 1; ; step++, kills++) {
    for (const file of segmentsOf(folder)) rmSync(file);
    if (!(await interrupted(folder, args, { step })).wasKilled) break;
    expect(await notewellJson(folder, args)).toEqual(right);
  }

  expect(kills).toBeGreaterThan(1);
});

test("the index of an earlier format is deleted, and the embeddings are kept", async () => {
  const folder = write(folderWith(), {
    ...BIRDS,
    [`${CACHE}/index.jsonl`]: "[]",
    [`${CACHE}/vectors-1-model.bin`]: "kept",
  });
  utimesSync(folder.file(`${CACHE}/index.jsonl`), new Date(2020, 0, 1), new Date(2020, 0, 1));

  await (await open(folder)).indexer.close();

  expect([folder.exists(`${CACHE}/index.jsonl`), folder.read(`${CACHE}/vectors-1-model.bin`)]).toEqual([false, "kept"]);
});
