// Random histories of three devices, and the checks that every one of them must pass.
import { appendFileSync } from "node:fs";
import fc from "fast-check";
import { expect } from "vitest";
import { entriesOf } from "../../daemon/core/memory/memory-note.js";
import { filesOf, MEMORY } from "./devices.js";

// test/bench/sync-histories.js runs many more.
const [FIRST = 1, LAST = 2] = process.env.HISTORIES?.split("-").map(Number) ?? [];
export const SEEDS = Array.from({ length: LAST - FIRST + 1 }, (_, at) => FIRST + at);
const LENGTH = 30;
const WORD = /w\d+x/g;
const NAMES = ["Tea.md", "Kilns.md", "陶/釉.md", "陶/窑 [1].md", "Daily/2031-05-04.md", "Ideas.md", "Old/Tea.md"];

const WEIGHTS = {
  write: 9,
  tag: 1,
  cut: 1,
  create: 2,
  rename: 2,
  remove: 1,
  remember: 3,
  forget: 1,
  commit: 1,
  offline: 1,
  sync: 5,
  kill: 2,
  save: 2,
};

/** `more` adds acts, or changes how often one comes. */
export function stepsOf(seed, more = {}) {
  const step = fc.record({
    act: fc.oneof(
      ...Object.entries({ ...WEIGHTS, ...more }).map(([act, weight]) => ({ arbitrary: fc.constant(act), weight })),
    ),
    device: fc.nat(2),
    rolls: fc.array(fc.nat(9999), { minLength: 3, maxLength: 3 }),
  });
  return fc.sample(fc.noBias(step), { seed, numRuns: LENGTH });
}

/** What was written, and what someone who could see it deleted. */
export class Ledger {
  written = new Set();
  deleted = new Set();
  forgotten = new Set();
  ownCommits = [];
  counts = { kills: 0, saves: 0 };
  count = 0;

  word(isWritten = true) {
    const word = `w${++this.count}x`;
    if (isWritten) this.written.add(word);
    return word;
  }

  delete(text) {
    for (const word of text.match(WORD) ?? []) this.deleted.add(word);
  }
}

export const pick = (items, roll) => items[roll % items.length];
export const notesOf = (device) => Object.keys(filesOf(device)).filter((path) => /^(?!Notewell\/).*\.md$/.test(path));
const memoriesOf = (device) =>
  Object.entries(filesOf(device)).flatMap(([path, text]) =>
    /^Notewell\/Memory\/\w+\.md$/.test(path) ? entriesOf(text).map((entry) => ({ ...entry, path })) : [],
  );

function editLines(device, [which, where], edit) {
  const path = pick(notesOf(device), which);
  if (!path) return;
  const lines = device.read(path).split("\n");
  const top = lines[0] === "---" ? lines.indexOf("---", 1) + 1 : 0;
  edit(lines, top + (where % Math.max(1, lines.length - top)));
  device.write(path, lines.join("\n"));
}

export const ACTS = {
  write: (device, ledger, rolls) =>
    editLines(device, rolls, (lines, at) => {
      const word = ledger.word();
      const how = rolls[2] % 5;
      if (how === 0) ledger.delete(lines.splice(at, 1, `Now ${word}.`).join());
      else if (how === 1) lines[at] = `${lines[at] ?? ""} 还有 ${word}。`;
      else if (how === 2) lines.splice(at, 0, `- ${word}`);
      else lines.push(...(how === 3 ? [`At last ${word}.`] : [`## ${word}`, ""]));
    }),
  tag: (device, ledger, rolls) =>
    editLines(device, rolls, (lines) => {
      if (lines[1]?.startsWith("tags: [")) lines[1] = lines[1].replace("]", `, ${ledger.word()}]`);
      else lines.unshift("---", `tags: [${ledger.word()}]`, "---");
    }),
  cut: (device, ledger, rolls) =>
    editLines(device, rolls, (lines, at) => ledger.delete(lines.splice(at, 1 + (rolls[2] % 3)).join())),
  create(device, ledger, [which]) {
    if (!device.exists(pick(NAMES, which))) device.write(pick(NAMES, which), `# New\n\nBegun with ${ledger.word()}.\n`);
  },
  rename(device, _, [which, whither]) {
    const [from, to] = [pick(notesOf(device), which), pick(NAMES, whither)];
    if (!from || device.exists(to)) return;
    device.write(to, "");
    device.rename(from, to);
  },
  remove(device, ledger, [which]) {
    const path = pick(notesOf(device), which);
    if (!path) return;
    ledger.delete(device.read(path));
    device.remove(path);
  },
  remember: (device, ledger, [size]) => device.remember({ text: `${ledger.word()} ${"so ".repeat(size % 400)}it is` }),
  async forget(device, ledger, [which]) {
    await device.commitEdits();
    const memory = pick(memoriesOf(device), which);
    if (!memory) return;
    await device.forget({ id: memory.id });
    ledger.delete(memory.text);
    ledger.forgotten.add(memory.id);
  },
  commit(device, ledger) {
    // After a kill, the lock stops the user's own git until Notewell has run.
    if (device.exists(".git/index.lock")) return;
    device.git("add", "--all");
    device.git("commit", "--allow-empty", "-m", "By hand");
    ledger.ownCommits.push(device.head());
  },
  offline: (device) => goOnline(device, Boolean(device.isOffline)),
  async sync(device) {
    const { state, reason } = await device.sync({ deletions: "allow" });
    expect(state, reason).toBe(device.isOffline ? "offline" : "synced");
  },
};

export function goOnline(device, isOnline) {
  for (const way of device.isPhone ? [] : ["upload", "receive"]) {
    device.git("config", `remote.origin.${way}pack`, isOnline ? `git-${way}-pack` : "false");
  }
  device.isOffline = !isOnline;
}

export function firstNotes(ledger) {
  const start = () =>
    `---\ntags: [${ledger.word()}]\n---\n${[1, 2, 3].map(() => `Some ${ledger.word()}. Then ${ledger.word()}.\n`).join("\n")}`;
  return Object.fromEntries(NAMES.slice(0, 3).map((name) => [name, start()]));
}

/** The devices agree within three rounds, every word is there, and nothing more happens. Returns the files. */
export async function expectToSettle(seed, remote, devices, ledger) {
  const [laptop] = devices;
  for (const device of devices) goOnline(device, true);
  let rounds = 0;
  const isInStep = async (device) =>
    (await device.head()) === remote.head() && (device.isPhone || device.git("status", "--porcelain") === "");
  const isSettled = async () => !(await Promise.all(devices.map(isInStep))).includes(false);
  do for (const device of devices) await ACTS.sync(device);
  while (++rounds < 3 && !(await isSettled()));

  expect(await isSettled()).toBe(true);
  const files = filesOf(laptop);
  for (const device of devices) expect(filesOf(device)).toEqual(files);
  const everything = Object.values(files).join("\n");
  const standing = new Set(everything.match(WORD));
  expect([...ledger.written].filter((word) => !standing.has(word) && !ledger.deleted.has(word))).toEqual([]);
  expect(everything).not.toMatch(/^(?:<{7}|={7}|>{7}|\|{7})|\0/m);

  const memories = memoriesOf(laptop);
  const ids = memories.map(({ id }) => id);
  expect(ids).toEqual([...new Set(ids)]);
  expect(ids.filter((id) => ledger.forgotten.has(id))).toEqual([]);
  expect(memories.map(({ path, text }) => (path === MEMORY ? text : "")).join("").length).toBeLessThanOrEqual(2200);
  for (const commit of ledger.ownCommits) remote.git("merge-base", "--is-ancestor", commit, "main");

  // Typing over the words that have just arrived looks like an editor's stale save, so they are put back with a notice.
  const putBack = remote.git("log", "main", "--grep=stale save", "--patch", "--format=").match(/(?<=^\+.*)w\d+x/gm);
  const isPutBack = ({ reason }) =>
    reason.includes("saved its old text") && putBack?.some((word) => ledger.deleted.has(word));
  const head = remote.head();
  for (const device of devices) {
    const { warnings, ...outcome } = await device.sync();
    expect(outcome).toMatchObject({ state: "synced", sent: 0, received: [] });
    expect(warnings.filter((warning) => !isPutBack(warning))).toEqual([]);
  }
  expect(remote.head()).toBe(head);
  for (const repository of [remote, ...devices.filter(({ isPhone }) => !isPhone)]) {
    repository.git("fsck", "--strict", "--no-dangling");
  }

  const copies = Object.keys(files).filter((path) => path.includes("(conflict")).length;
  const tally = { seed, rounds, copies, words: ledger.written.size, ...ledger.counts };
  if (process.env.HISTORIES_LOG) appendFileSync(process.env.HISTORIES_LOG, `${JSON.stringify(tally)}\n`);
  return files;
}
