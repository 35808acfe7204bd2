import fs, {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { normalised, pack } from "../../../daemon/core/recall/vectors.js";
import { fingerprint } from "../../../daemon/core/text/hash.js";
import { VaultFolder } from "../../../daemon/node/disk/vault-folder.js";
import { VectorCache } from "../../../daemon/node/disk/vector-cache.js";
import { recordBytesFor, recordOf } from "../../../daemon/node/disk/vector-file.js";
import { folderWith } from "../../support/vault.js";

const DIMENSIONS = 231;
const RECORD_BYTES = recordBytesFor(DIMENSIONS);
const values = fc.sample(fc.noBias(fc.integer({ min: -100, max: 100 })), { numRuns: 12_000, seed: 1 });
const unitOf = (id) => normalised(Float32Array.from(values.slice(id, id + DIMENSIONS)));
const vectorOf = (id) => pack(unitOf(id));
const hashOf = (id) => fingerprint(`passage ${id}`);
const range = (count, from = 0) => Array.from({ length: count }, (_, at) => from + at);
const recordsOf = (ids) => Buffer.concat(ids.map((id) => recordOf(hashOf(id), vectorOf(id))));
const add = (store, ...ids) => ids.forEach((id) => store.add(hashOf(id), vectorOf(id)));

function cacheWith(ids, dimensions = DIMENSIONS) {
  const folder = folderWith({});
  const [file, signs] = ["vectors", "signs"].map((name) => folder.file(`.notewell/cache/${name}-1-model.bin`));
  mkdirSync(folder.file(".notewell/cache"), { recursive: true });
  writeFileSync(file, recordsOf(ids));
  const open = () => {
    const store = new VectorCache(new VaultFolder(folder.root), { id: "model", dimensions });
    onTestFinished(() => store.close());
    return store;
  };
  return { file, signs, open, folder: folder.file(".notewell/cache") };
}

/** The passages that have a vector. Any vector but a passage's own fails the test. */
function heldBy({ vectors }, ids) {
  const closeness = ids.map((id) => vectors.similarity(hashOf(id), unitOf(id)));
  expect(ids.filter((id, at) => closeness[at] < 0.99 && (closeness[at] !== 0 || vectors.has(hashOf(id))))).toEqual([]);
  return ids.filter((_, at) => closeness[at] !== 0);
}

function spyOnDisk(name) {
  const spy = vi.spyOn(fs, name);
  syncBuiltinESMExports();
  const restore = () => (spy.mockRestore(), syncBuiltinESMExports());
  onTestFinished(restore);
  return { spy, restore };
}

test("a file from the first release is used as it is", () => {
  const { file, open } = cacheWith([], 4);
  const released = Buffer.from("05000000000030430000003f7ffe00098a2d52aa", "hex");
  writeFileSync(file, released);

  expect(open().vectors.similarity(2 ** 52 + 5, Float32Array.of(1, 1, 0, 0))).toBe(62.5);
  expect(readFileSync(file)).toEqual(released);
});

test("passages come in the order of the signs that they share with the query, with or without saved signs", () => {
  const ids = range(11_000);
  const { open, signs } = cacheWith(ids);
  const query = unitOf(77);
  const distances = ids.map((id) => vectorOf(id).steps.filter((step, i) => step > 0 !== query[i] > 0).length);
  const expected = ids.toSorted((a, b) => distances[a] - distances[b]).map(hashOf);

  expect([...open().vectors.nearestFirst(query)]).toEqual(expected);
  expect(existsSync(signs)).toBe(true);
  expect([...open().vectors.nearestFirst(query)]).toEqual(expected);
});

test("a later opening reads only the newest records, and a vector is read once", () => {
  const { open } = cacheWith(range(3000));
  add(open(), 3000, 3001);
  const { spy } = spyOnDisk("readSync");
  const bytesRead = () => spy.mock.results.reduce((sum, { value }) => sum + value, 0);

  const store = open();
  expect(store.vectors.size).toBe(3002);
  expect(heldBy(store, [5, 3001, 5, 5])).toHaveLength(4);
  expect(bytesRead()).toBe(5 * RECORD_BYTES);
});

test("passages that share a slot of the cache each get their own vector", () => {
  const dimensions = 2 ** 20;
  const store = cacheWith([], dimensions).open();
  for (const id of range(30)) store.add(id, { scale: 1, steps: new Int8Array(dimensions).fill(id, 0, 1) });
  const query = new Float32Array(dimensions).fill(1);

  const ids = [...range(30), ...range(30)];
  expect(ids.map((id) => store.vectors.similarity(id, query))).toEqual(ids);
});

test.each([
  ["are damaged", ({ signs }) => writeFileSync(signs, readFileSync(signs).fill(1, 900, 990)), range(3000)],
  ["are cut short", ({ signs }) => truncateSync(signs, 5000), range(3000)],
  ["are a folder", ({ signs }) => (rmSync(signs), mkdirSync(signs)), range(3000)],
  ["describe other records", ({ file }) => writeFileSync(file, recordsOf(range(3000, 50))), range(3000, 50)],
  ["describe more records", ({ file }) => truncateSync(file, 10 * RECORD_BYTES + 9), range(10)],
])("saved signs that %s are not used", (_, change, ids) => {
  const cache = cacheWith(range(3000));
  cache.open().close();
  change(cache);

  const store = cache.open();
  expect(store.vectors.size).toBe(ids.length);
  expect(heldBy(store, range(3100))).toEqual(ids);
});

test("damage behind the saved signs is found on reading, and the next opening finds the rest", () => {
  const { file, open } = cacheWith(range(3000));
  open().close();
  writeFileSync(file, readFileSync(file).fill(3, 50, RECORD_BYTES + 50));

  const store = open();
  expect(heldBy(store, [0, 2])).toEqual([2]);
  add(store, 0);
  store.close();
  expect(open().vectors.has(hashOf(1))).toBe(false);
  expect(heldBy(open(), range(3))).toEqual([0, 2]);
});

test("vectors outlive the deletion of the cache while it is open", () => {
  const { folder, open } = cacheWith(range(5));
  const store = open();
  rmSync(folder, { recursive: true });
  add(store, 5);

  expect(heldBy(open(), range(6))).toEqual(range(6));
});

test("on a full disk vectors are kept in memory, and saved once there is room", () => {
  const { file, open } = cacheWith([0]);
  const store = open();
  const { spy, restore } = spyOnDisk("writeFileSync");
  spy.mockImplementation(() => {
    truncateSync(file, statSync(file).size + 7);
    throw Object.assign(new Error("no space"), { code: "ENOSPC" });
  });
  add(store, 1, 2);
  store.keepOnly(new Set(range(3).map(hashOf)));
  expect(heldBy(store, range(3))).toEqual(range(3));
  restore();
  expect(heldBy(open(), range(3))).toEqual([0]);

  add(store, 3);
  expect(heldBy(open(), range(4))).toEqual(range(4));
});

test("pruning frees the room, and keeps a wanted vector that another process added", () => {
  const { file, open } = cacheWith(range(10));
  const [one, other] = [open(), open()];
  add(other, 10);
  other.close();
  one.keepOnly(new Set([8, 9, 10].map(hashOf)));
  expect(statSync(file).size).toBe(3 * RECORD_BYTES);
  expect(heldBy(one, range(11))).toEqual([8, 9, 10]);
});

test("whatever two processes and damage do to the file, no vector is wrong and a new one is kept", () => {
  const { file, open } = cacheWith([]);
  const step = fc.tuple(
    fc.constantFrom(..."add add add prune reopen delete cut tear garble".split(" ")),
    fc.nat(1),
    fc.nat(19),
  );
  fc.assert(
    fc.property(fc.array(step, { minLength: 20, maxLength: 40 }), (steps) => {
      writeFileSync(file, recordsOf(range(8)));
      const stores = [open(), open()];
      for (const [kind, who, id] of steps) {
        const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
        if (kind === "add") add(stores[who], id);
        if (kind === "prune") stores[who].keepOnly(new Set(range(10, id).map(hashOf)));
        if (kind === "reopen") stores.splice(who, 1, open())[0].close();
        if (kind === "delete") rmSync(file, { force: true });
        if (kind === "cut") writeFileSync(file, bytes.subarray(id % 2 ? RECORD_BYTES : 0, id * 100));
        if (kind === "tear") appendFileSync(file, recordsOf([id]).subarray(0, 60));
        if (kind === "garble") {
          writeFileSync(
            file,
            bytes.map((byte, at) => (at === id * 50 ? ~byte : byte)),
          );
        }
        if (kind === "add") expect(heldBy(stores[who], [id])).toEqual([id]);
        heldBy(stores[1 - who], range(3, id));
      }
      for (const store of stores) {
        heldBy(store, range(20));
        store.close();
      }
    }),
    { numRuns: 25, seed: 1 },
  );
});
