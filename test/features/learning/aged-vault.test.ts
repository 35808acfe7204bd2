import fs, { appendFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { dirname } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { alikePairs } from "../../../daemon/core/gate/alike-pairs.js";
import { similarity } from "../../../daemon/core/gate/wording.js";
import { setWatched } from "../../../daemon/features/learning/node/watched-folders.js";
import { Git } from "../../../daemon/node/git/git.js";
import { claudeCodeLines, learningVault, outside, vaultWithSkill } from "../../support/learning.js";

/** The git commands that some work runs. */
async function gitCommands(work) {
  const spy = vi.spyOn(Git.prototype, "attempt");
  try {
    await work();
    return spy.mock.calls.map(([args]) => args);
  } finally {
    spy.mockRestore();
  }
}

/** The paths on which some work calls one of Node's file functions. */
async function pathsGivenTo(name, work) {
  const spy = vi.spyOn(fs, name);
  syncBuiltinESMExports();
  try {
    await work();
    return new Set(spy.mock.calls.map(([path]) => path));
  } finally {
    spy.mockRestore();
    syncBuiltinESMExports();
  }
}

const skillNamed = (name) => [
  `Notewell/Skills/${name}/SKILL.md`,
  `---\nname: ${name}\ndescription: Does ${name}.\nmetadata:\n  made-by: notewell\n  created: 2031-05-04\n---\n1. ${name}\n`,
];
const talk = (at) => claudeCodeLines([`Tell me about tea number ${at}.`, { text: "It is green." }]);

test("curate runs git as often for many skills as for one", async () => {
  const counts = [];
  for (const names of [["brew"], ["brew", "ship", "paint", "cook", "sail"]]) {
    const vault = await learningVault(Object.fromEntries(names.map(skillNamed)));
    counts.push((await gitCommands(() => vault.curate({}))).length);
  }
  expect(counts[1]).toBe(counts[0]);
});

test("a skill with an edit that is not committed yet does not age", async () => {
  const vault = await vaultWithSkill();
  const path = "Notewell/Skills/ship-release/SKILL.md";
  vault.clock.now = new Date(Date.now() + 86_400_000);
  vault.write(path, vault.read(path).replace(/created: .*/, "created: 2001-01-01"));
  vault.git("commit", "--all", "--amend", "--no-edit", "--date=2001-01-01T12:00:00");
  const committed = vault.read(path);

  vault.write(path, `${committed}\nSign the tag.\n`);
  expect((await vault.curate({})).learned).toEqual([]);

  vault.write(path, committed);
  expect((await vault.curate({})).learned).toMatchObject([{ summary: "Archive unused skill ship-release" }]);
});

test("a later command searches only the new commits for lessons and skills", async () => {
  const vault = await vaultWithSkill();
  await vault.open().curate({});
  const known = vault.git("rev-parse", "HEAD");
  await vault.remember({ text: "Deploys go out on Tuesdays" });

  const logs = (await gitCommands(() => vault.open().curate({}))).filter(([command]) => command === "log");

  expect(logs).not.toEqual([]);
  for (const args of logs) expect(args).toContain(`${known}..${vault.git("rev-parse", "HEAD")}`);
});

test("a round looks no closer at transcripts that it has read, but finds one that has grown", async () => {
  const vault = await learningVault();
  const files = [0, 1, 2].map((at) => outside(vault, `${at}.jsonl`, talk(at)));
  setWatched(vault.device, vault.vaultFolder, dirname(files[0]), true);
  await vault.learn({});
  appendFileSync(files[1], talk(3));

  const seen = await pathsGivenTo("statSync", () => vault.learn({}));

  expect(files.filter((file) => seen.has(file))).toEqual([files[1]]);
  expect(vault.everCommitted()).toContain("tea number 3");
});

test("rounds that nobody asked for list a watched folder once in each poll", async () => {
  const vault = await learningVault();
  const folder = dirname(outside(vault, "0.jsonl", talk(0)));
  setWatched(vault.device, vault.vaultFolder, folder, true);
  await vault.learnByRules();
  outside(vault, "1.jsonl", talk(1));

  expect(await pathsGivenTo("readdirSync", vault.learnByRules)).not.toContain(folder);

  const now = performance.now.bind(performance);
  const later = vi.spyOn(performance, "now").mockImplementation(() => now() + 30_000);
  expect(await pathsGivenTo("readdirSync", vault.learnByRules).finally(() => later.mockRestore())).toContain(folder);
  expect(vault.conversations()).toHaveLength(2);
});

test("pairs of alike word sets are those that comparing all with all gives", () => {
  const sets = fc.array(fc.uniqueArray(fc.constantFrom(..."abcdefg")).map((words) => new Set(words)));
  const check = (all, min) => {
    const pairs = all.flatMap((a, first) => all.map((b, second) => ({ first, second, likeness: similarity(a, b) })));
    expect(alikePairs(all, min)).toEqual(pairs.filter((pair) => pair.first < pair.second && pair.likeness >= min));
  };
  fc.assert(fc.property(sets, fc.constantFrom(0.3, 0.5, 1), check));
});
