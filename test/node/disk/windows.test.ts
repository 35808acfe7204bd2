// Windows' refusals, injected into the calls that would meet them.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { expect, onTestFinished, test } from "vitest";
import { CONFIG } from "../../../daemon/node/git/git.js";
import { vaultWith } from "../../support/vault.js";

const MEMORY = "Notewell/Memory/MEMORY.md";

/** Makes renames fail as they do while another program has the file open. It returns a function that lets go. */
function holdOpen(isHeld, code = "EPERM") {
  const { renameSync } = fs;
  const letGo = () => {
    fs.renameSync = renameSync;
    syncBuiltinESMExports();
  };
  fs.renameSync = (from, to) => {
    if (isHeld(String(from), String(to))) throw Object.assign(new Error(code), { code });
    renameSync(from, to);
  };
  syncBuiltinESMExports();
  onTestFinished(letGo);
  return letGo;
}

const timesIn = (text, words) => text.split(words).length - 1;

test.each(["EPERM", "EBUSY"])("a scanner that holds every file for a moment (%s) stops no change", async (code) => {
  const vault = await vaultWith();
  let tries = 0;
  holdOpen(() => ++tries % 3 !== 0, code);

  expect(await vault.remember({ text: "Deploys go out on Tuesdays" })).toMatchObject({ state: "committed" });

  expect(tries).toBeGreaterThan(3);
  expect(timesIn(vault.read(MEMORY), "Tuesdays")).toBe(1);
  expect(vault.git("status", "--porcelain")).toBe("");
});

test("a note that stays open keeps its text, and the change is made once when it is closed", async () => {
  const vault = await vaultWith();
  const before = vault.read(MEMORY);
  const letGo = holdOpen((from) => from === vault.file(MEMORY), "EBUSY");

  const reply = await vault.remember({ text: "Deploys go out on Tuesdays" });
  expect(reply).toMatchObject({ state: "waiting", message: expect.stringContaining("another program has it locked") });
  expect(vault.read(MEMORY)).toBe(before);

  letGo();
  await vault.commitEdits();
  expect(timesIn(vault.read(MEMORY), "Tuesdays")).toBe(1);
  expect(vault.git("status", "--porcelain")).toBe("");
});

test("if the replaced copy of a note stays open, the change still counts, and leaves no conflict copy", async () => {
  const vault = await vaultWith();
  const letGo = holdOpen((from) => from.endsWith(".moving"));

  expect(await vault.remember({ text: "Deploys go out on Tuesdays" })).toMatchObject({ state: "committed" });
  letGo();
  await vault.commitEdits();

  expect(timesIn(vault.read(MEMORY), "Tuesdays")).toBe(1);
  expect(vault.list("Notewell/Memory").filter((path) => /conflict/i.test(path))).toEqual([]);
  expect(vault.git("status", "--porcelain")).toBe("");
});

test("if git's index stays open, the change is committed once, and the index follows when it is closed", async () => {
  const vault = await vaultWith();
  const letGo = holdOpen((_, to) => to === vault.file(".git/index"));

  await vault.remember({ text: "Deploys go out on Tuesdays" });
  letGo();
  await vault.commitEdits();

  expect(timesIn(vault.read(MEMORY), "Tuesdays")).toBe(1);
  expect(vault.subjects().filter((subject) => subject.includes("Tuesdays"))).toHaveLength(1);
  expect(vault.git("status", "--porcelain")).toBe("");
});

test("a path over 260 characters, with the characters that cmd and PowerShell read, is committed and undone", async () => {
  const path = `${"A long folder & 100% of (its) name; $x ^y/".repeat(7)}it's here.md`;
  const vault = await vaultWith({ [path]: "Oolong.\n" }, { at: "My vault & %TEMP% 笔记" });
  vault.write(path, "Oolong, roasted.\n");

  await vault.undo({ id: await vault.commitEdits() });

  expect(vault.read(path)).toBe("Oolong.\n");
  expect(CONFIG).toContain("core.longpaths=true");
});
