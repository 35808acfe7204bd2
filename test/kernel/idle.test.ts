import { expect, onTestFinished, test, vi } from "vitest";
import { SweepSchedule } from "../../daemon/kernel/indexing/sweep-schedule.js";
import { CachedQuery } from "../../daemon/node/git/cached-query.js";
import { folderWith, notesIn, vaultWith } from "../support/vault.js";

/** A vault whose watcher sees nothing, as on some network drives. */
async function unwatched() {
  const vault = notesIn({ "a.md": "A heron." });
  await vault.status({});
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const { indexer } = vault.engine;
  const sweeps = new SweepSchedule(indexer);
  onTestFinished(() => {
    sweeps.close();
    vi.useRealTimers();
  });
  const pass = async (minutes) => {
    vi.advanceTimersByTime(minutes * 60_000);
    await indexer.save();
  };
  return { vault, sweeps, pass, isIndexed: (path) => indexer.catalog.files.has(path) };
}

test("a change that no event told of is found within a minute of use, and within ten when idle", async () => {
  const { vault, sweeps, pass, isIndexed } = await unwatched();
  vault.write("b.md", "An egret.");
  await pass(1);
  expect(isIndexed("b.md")).toBe(true);

  await pass(9);
  vault.write("c.md", "A crane.");
  await pass(9);
  expect(isIndexed("c.md")).toBe(false);
  await pass(1);
  expect(isIndexed("c.md")).toBe(true);

  vault.write("d.md", "A stork.");
  sweeps.vaultUsed();
  await pass(1);
  expect(isIndexed("d.md")).toBe(true);
});

test("with a broken watcher, an idle vault is still swept each minute", async () => {
  const { vault, sweeps, pass, isIndexed } = await unwatched();
  sweeps.isWatchBroken = true;
  await pass(15);

  vault.write("b.md", "An egret.");
  await pass(1);

  expect(isIndexed("b.md")).toBe(true);
});

test.each([
  ["a commit", ["commit", "--allow-empty", "-m", "Mine"]],
  ["staging", ["add", "b.md"]],
  ["a new branch", ["switch", "-c", "other"]],
  ["a new remote", ["remote", "add", "origin", "../elsewhere"]],
])("a polled question is put to git again after %s, and not before", async (_, command) => {
  const vault = await vaultWith({ "a.md": "A heron." });
  let asked = 0;
  const polled = new CachedQuery(await vault.engine.repository.open(), async () => ++asked);
  await polled.read();

  vault.write("b.md", "An egret.");
  expect(await polled.read()).toBe(1);
  vault.git(...command);
  expect(await polled.read()).toBe(2);
});

test("a new remote is noticed in a linked work tree", async () => {
  const [main, linked] = [await vaultWith(), folderWith()];
  main.git("worktree", "add", "-b", "notes", linked.root);
  const { status, engine } = linked.open();
  await engine.repository.open();
  expect((await status({})).sync.remote).toBeUndefined();

  linked.git("remote", "add", "origin", "../elsewhere");

  expect((await status({})).sync.remote).toBe("../elsewhere");
});

test("a polled question that failed is asked again", async () => {
  const vault = await vaultWith();
  let asked = 0;
  const polled = new CachedQuery(await vault.engine.repository.open(), async () => {
    if (++asked === 1) throw new Error("git is missing");
    return "answered";
  });

  await expect(polled.read()).rejects.toThrow("git is missing");
  expect(await polled.read()).toBe("answered");
});
