import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { isHidden, isWithin } from "../../../daemon/core/vault/paths.js";
import { FolderWatcher } from "../../../daemon/node/disk/folder-watcher.js";
import { folderWith } from "../../support/vault.js";

const SETTINGS = [".notewell/config.yaml", ".obsidian/app.json"];
const onLinux = test.runIf(process.platform === "linux");

async function watching(files = {}) {
  const { root, file } = folderWith(files);
  const hints = [];
  const watcher = new FolderWatcher(
    { root, settingsFiles: SETTINGS },
    { changed: (path) => hints.push(path), failed: expect.unreachable },
  );
  onTestFinished(() => watcher.close());
  await watcher.ready;
  const write = (path) => {
    mkdirSync(dirname(file(path)), { recursive: true });
    appendFileSync(file(path), "More.\n");
  };
  const until = (isDone) => expect.poll(isDone, { timeout: 20_000, interval: 10 }).toBe(true);
  let marks = 0;
  /** Events come in order, so once a new file is reported, so is all that happened before it. */
  const hintsSoFar = async () => {
    const mark = `mark ${marks++}`;
    write(mark);
    await until(() => hints.includes(mark) || hints.includes(""));
    return hints.splice(0).filter((path) => !path.startsWith("mark "));
  };
  const expectHints = async (...paths) => {
    const given = await hintsSoFar();
    expect(paths.filter((path) => !given.some((hint) => isWithin(path, hint)))).toEqual([]);
  };
  await hintsSoFar();
  const move = (from, to) => renameSync(file(from), file(to));
  return { root, file, hints, write, move, until, hintsSoFar, expectHints };
}

test("a note is reported after each of several atomic saves, and its folder is not", async () => {
  const { write, move, hintsSoFar } = await watching({ "a/tea.md": "Green.\n" });
  for (let saves = 0; saves < 3; saves++) {
    write("a/.tea.tmp");
    move("a/.tea.tmp", "a/tea.md");
    expect(new Set(await hintsSoFar())).toEqual(new Set(["a/tea.md"]));
  }
});

test("saves are seen in folders that are new, moved, swapped, or deleted and made again", async () => {
  const { file, write, move, expectHints } = await watching({ "old/deep/tea.md": "Green.\n" });
  const steps = [
    [() => write("new/deep/tea.md"), "new/deep/tea.md"],
    [() => move("old", "moved"), "moved/deep/tea.md", "old/deep/tea.md"],
    [() => (move("new", "x"), move("moved", "new"), move("x", "moved")), "new/deep/tea.md", "moved/deep/tea.md"],
    [() => (rmSync(file("new"), { recursive: true }), write("new/deep/tea.md")), "new/deep/tea.md"],
    [() => move("new", "New"), "New/deep/tea.md", "new/deep/tea.md"],
  ];
  for (const [change, path, ...others] of steps) {
    change();
    await expectHints(path, ...others);
    write(path);
    await expectHints(path);
  }
  rmSync(file("moved"), { recursive: true });
  await expectHints("moved/deep/tea.md");
});

test("decomposed names are reported composed", async () => {
  const path = "Café/thé.md";
  const { write, hintsSoFar } = await watching({ [path.normalize("NFD")]: "Vert.\n" });
  write(path.normalize("NFD"));
  expect(await hintsSoFar()).toContain(path.normalize("NFC"));
});

test("of hidden files only the settings are reported, even if their folder comes later", async () => {
  const { write, hintsSoFar } = await watching({ ".notewell/cache/index": "", ".git/HEAD": "" });
  write(".obsidian/workspace.json");
  expect(await hintsSoFar()).toContain(".obsidian");
  for (const path of [...SETTINGS, ".obsidian/workspace.json", ".notewell/cache/index", ".git/HEAD"]) write(path);
  expect(new Set((await hintsSoFar()).filter(isHidden))).toEqual(new Set(SETTINGS));
});

onLinux("a linked folder, and one moved out of the vault, are not watched", async () => {
  const { file, write, move, hintsSoFar } = await watching({ "a/tea.md": "Green.\n" });
  move("a", "../outside");
  symlinkSync(file("../outside"), file("link"));
  await hintsSoFar();
  write("../outside/tea.md");
  expect(await hintsSoFar()).toEqual([]);
});

onLinux("a folder made while the system was dropping events is found and watched", async () => {
  const { file, hints, write, until, hintsSoFar } = await watching();
  const queueLength = Number(readFileSync("/proc/sys/fs/inotify/max_queued_events", "utf8"));
  for (let at = 0; at <= queueLength; at++) writeFileSync(file(`.noise ${at % 2}`), "x", { flag: "a" });
  write("late/tea.md");
  await until(() => hints.includes(""));
  hints.length = 0;

  write("late/tea.md");
  expect(await hintsSoFar()).toEqual(["late/tea.md"]);
});

onLinux("a vault whose folder is replaced is watched again", async () => {
  const { root, hints, write, until, hintsSoFar } = await watching({ "a/tea.md": "Green.\n" });
  renameSync(root, `${root} before`);
  write("a/tea.md");
  await until(() => hints.includes(""));
  hints.length = 0;

  write("a/tea.md");
  expect(await hintsSoFar()).toEqual(["a/tea.md"]);
});
