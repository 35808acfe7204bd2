import { expect, test } from "vitest";
import { notesIn } from "../../support/vault.js";

const dated = (date, text, tags = "") => `---\ndate: ${date}\ntags: [${tags}]\n---\n${text}\n`;
const NOTES = {
  "Trips/Canal walk.md": dated("2030-04-02", "We stopped at the Night-Market for dumplings.", "travel/asia"),
  "02 Book notes/Cities.md": dated("2030-11-02", "The market closes before night, and buses skip it."),
  "Daily notes/Shell.md": dated("2031-04-02", "Never run rm -rf in the market folder."),
  "夜市.md": dated("2029-04-02", "台北的夜市很热闹，市场却很安静。"),
};
const [CANAL, CITIES, SHELL] = Object.keys(NOTES);
const ask = (query, options) => notesIn(NOTES).recall({ query, routes: ["keyword"], ...options });
const pathsFor = async (query, options) => (await ask(query, options)).results.map(({ path }) => path).sort();

test.each([
  ['"night market"', [CANAL]],
  ["“night market”", [CANAL]],
  ['"market night"', []],
  ['"canal walk"', [CANAL]],
  ['market -"night market"', [CITIES, SHELL]],
  ["market -dumplings", [CITIES, SHELL]],
  ["market -buses -dumpling", [SHELL]],
  ["market tag:travel", [CANAL]],
  ["market tag:#Travel/Asia", [CANAL]],
  ["market -tag:travel", [CITIES, SHELL]],
  ['market path:"daily notes"', [SHELL]],
  ["market file:citi", [CITIES]],
  ["market file:trips", []],
  ["tag:travel", [CANAL]],
  ["rm -rf", [SHELL]],
  ["is it safe with -rf?", [SHELL]],
  ["market -dumplings, night", [CITIES, SHELL]],
  ["no such file: dumplings", [CANAL]],
  ['dumplings at the "market of the night"', [CITIES, SHELL, CANAL]],
  ["what did I write about the market before 2031?", [CITIES, CANAL]],
  ['"夜市很热闹"', ["夜市.md"]],
  ['"热闹夜市"', []],
  ["夜市 -台北", []],
  ["what do I have on the market in my book notes?", [CITIES]],
  ["market in my reading notes", [CITIES]],
  ["market in my travel notes", [CANAL]],
  ["我的读书笔记里关于 market 的内容", [CITIES]],
  ["what did I write about the market last spring?", [CANAL]],
  ["去年秋天写过的 market", [CITIES]],
  ["market last year", [CITIES, CANAL]],
  ["I'm writing about the market last spring, what do I have?", [CITIES, SHELL, CANAL]],
])("%s", async (query, paths) => {
  expect(await pathsFor(query)).toEqual(paths);
});

test("the notices say how a request was read", async () => {
  expect((await ask("what did I write about the market in my book notes last autumn? -dumplings")).notices).toEqual([
    'Searched for "the market".',
    '"in my book notes" was read as the folder "02 Book notes".',
    "Filtered by -dumplings.",
    '"last autumn" was read as 2030-09-01 to 2030-11-30.',
  ]);
});

test("if nothing is from the named time, every date is searched, and a notice says so", async () => {
  const { results, notices } = await ask("what did I write about dumplings last winter?");

  expect(results.map(({ path }) => path)).toEqual([CANAL]);
  expect(notices).toContainEqual(expect.stringContaining('Nothing from "last winter" (2030-12-01 to 2031-02-28)'));
});

test("a question that misquotes is still answered", async () => {
  const { results, notices } = await ask('where were the "market dumplings"?');

  expect(results[0].path).toBe(CANAL);
  expect(notices).toContain('No note holds the exact phrase "market dumplings".');
});

test("a place that is left out is not named", async () => {
  const { notices } = await ask("market in my book notes", { exclude: ["02 Book notes"] });

  expect(notices.join()).not.toContain("02");
});

test("in a draft, operators and dates are plain text", async () => {
  expect(await pathsFor('The "market night" of last year had -dumplings path:buses', { draft: true })).toEqual(
    expect.arrayContaining([CANAL, CITIES]),
  );
});
