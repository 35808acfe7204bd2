import { chmodSync, symlinkSync, truncateSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { folderWith, notesIn } from "../support/vault.js";

async function indexed(folder) {
  const vault = folder.open();
  await vault.status({});
  await vault.close();
}

test("each bad file is named with its cause, and the rest are indexed", async () => {
  const vault = notesIn({
    "Good.md": "A heron.",
    "Yaml.md": "---\na: b: c\n---\nAn egret.",
    "Huge.md": "",
    "Binary.md": Buffer.from([0, 0, 1, 2, 0, 0, 0]),
    "Board.canvas": "{ nodes",
    "Gbk.md": Buffer.from("c8cfd6aab8bab5a3", "hex"),
    "../outside/Secret.md": "A bittern.",
    ".obsidian/app.json": '{"userIgnoreFilters":["/(/"]}',
  });
  truncateSync(vault.file("Huge.md"), 11 * 1024 * 1024);
  symlinkSync(vault.file("../outside"), vault.file("Linked"), "junction");

  const { skipped, warnings } = await vault.status({});

  expect(skipped).toEqual([
    { path: "Binary.md", reason: expect.stringContaining("binary") },
    { path: "Board.canvas", reason: expect.stringContaining("JSON") },
    { path: "Gbk.md", reason: expect.stringContaining("iconv -f GB18030 -t UTF-8") },
    { path: "Huge.md", reason: expect.stringContaining("limit of 10 MB") },
    { path: "Linked", reason: expect.stringContaining("symbolic link") },
    { path: "Yaml.md", reason: expect.stringContaining("not valid YAML (line 2") },
  ]);
  expect(warnings.map(({ path }) => path)).toEqual([".obsidian/app.json"]);
  const found = await Promise.all(["heron", "egret", "认知", "bittern"].map((query) => vault.paths(query)));
  expect(found).toEqual([["Good.md"], ["Yaml.md"], [], []]);
});

// Nothing is unreadable to root, and Windows has no such mode.
test.runIf(process.getuid?.())("an unreadable note is named, and indexed once it can be read", async () => {
  const vault = notesIn({ "Locked.md": "A heron." });
  chmodSync(vault.file("Locked.md"), 0);
  expect((await vault.status({})).skipped).toEqual([
    { path: "Locked.md", reason: "it cannot be read: permission denied" },
  ]);

  chmodSync(vault.file("Locked.md"), 0o600);
  await vault.reindex();
  expect(await vault.paths("heron")).toEqual(["Locked.md"]);
});

test("exclusions are read from a renamed Obsidian folder, patterns too", async () => {
  const vault = notesIn({
    ".config/app.json": '{"userIgnoreFilters":["/\\\\.draft\\\\./"]}',
    "a.draft.md": "A heron.",
    "b.md": "Two herons.",
  });

  expect(await vault.paths("heron")).toEqual(["b.md"]);
  await expect(vault.links({ path: "a.draft.md" })).rejects.toThrow(/not an indexed note/);
});

test("a start catches up on what changed while it was off", async () => {
  const folder = folderWith({ "a.md": "A heron.", "b.md": "An egret.", "c.md": "[[b]]" });
  await indexed(folder);
  folder.write("a.md", "A crane.");
  folder.remove("b.md");
  folder.write("d.md", "A stork.");

  const vault = folder.open();

  expect(await Promise.all(["heron", "crane", "egret", "stork"].map((query) => vault.paths(query)))).toEqual([
    [],
    ["a.md"],
    [],
    ["d.md"],
  ]);
  expect((await vault.links({ path: "c.md" })).unresolved).toEqual(["b"]);
});

test("after any edits, the live index and one from its cache both answer as a fresh one does", async () => {
  const words = ["heron", "egret", "白鹭", "[[a]]", "[[b]]", "\n\n# c\n", "#wader"];
  const edit = fc.tuple(
    fc.constantFrom("a.md", "b.md", "x/a.md", "x/c.md"),
    fc.option(fc.array(fc.constantFrom(...words))),
  );
  const answers = (vault) => Promise.all(["heron", "白鹭 egret", "wader"].map((query) => vault.recall({ query })));
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 12 }), async (edits) => {
      const live = notesIn({});
      await live.status({});
      for (const [path, content] of edits) {
        if (content) live.write(path, content.join(" "));
        else if (live.exists(path)) live.remove(path);
        await live.reindex(path);
      }
      const fresh = await answers(live.open());
      await live.engine.indexer.save();

      expect(await answers(live)).toEqual(fresh);
      expect(await answers(live.open())).toEqual(fresh);
    }),
    { numRuns: 40 },
  );
});

test("a sweep reports a note as changed only if its text has", async () => {
  const vault = notesIn({ "a.md": "A heron.", "b.md": "An egret." });
  await vault.status({});
  const changed = [];
  vault.engine.indexer.events.on("change", (path) => changed.push(path));
  vault.write("a.md", "A heron.");
  vault.write("b.md", "A crane.");

  await vault.engine.indexer.sweep();

  expect(changed).toEqual(["b.md"]);
});
