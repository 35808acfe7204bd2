// @vitest-environment jsdom
import { App } from "obsidian-test-mocks/obsidian";
import { setup } from "obsidian-test-mocks/setup";
import fc from "fast-check";
import { marked } from "marked";
import { expect, test } from "vitest";
import { leaksOf } from "../../obsidian-plugin/gather/leaks.js";
import { Exposure } from "../../obsidian-plugin/platform/exposure.js";
import { carryOver, foundIn } from "../../obsidian-plugin/recall/found.js";
import { asMarkdown } from "../../obsidian-plugin/recall/literal.js";
import { placesOf, pointAt } from "../../obsidian-plugin/recall/point-places.js";

setup();

const point = (text, line, match = "clear") => ({ text, startLine: line, endLine: line, match });

test("points are found again after lines were added, rewritten and quoted above them", () => {
  const text = "Tea wants cool water.\n\nBread wants time.\n\nSoup wants salt.";
  const points = [point("Tea", 1), point("Bread", 3), point("Soup", 5)];
  const linesIn = (note, line = 0) => placesOf(points, { text, line }, note).map(({ from }) => from.line);
  expect(linesIn(`> Soup wants salt.\n\n${text}`)).toEqual([2, 4, 6]);
  expect(linesIn(`New.\n${text.replace("Bread wants time.", "Loaves are slow.")}`)).toEqual([1, 3, 5]);
  expect(linesIn(`${text}\n\n${text}`, 6)).toEqual([6, 8, 10]);
  expect(linesIn("")).toEqual([0, 0, 0]);
});

test("the cursor tells apart the points of one long paragraph", () => {
  const text = "# 题目\n茶要用温水来泡。面包要等一整夜。";
  const places = placesOf([point("茶要用温水来泡。", 2), point("面包要等一整夜。", 2)], { text }, text);
  expect(pointAt(places, { line: 0, ch: 2 })).toBe(-1);
  expect([0, 4, 12].map((ch) => pointAt(places, { line: 1, ch }))).toEqual([0, 0, 1]);
  expect(places.map(({ to }) => pointAt(places, to))).toEqual([0, 1]);
});

test("a point that still reads the same keeps its passages, and what a model turned down stays out", () => {
  const found = (points, results, deep = false) => {
    const reply = {
      points: points.map((text, at) => point(text, at + 1)),
      results: results.map(([text, at]) => ({ path: "a.md", text, point: at, ...(deep && { stance: "example" }) })),
      notices: [],
    };
    return foundIn({ type: "note", text: points.join("\n") }, reply, 30);
  };
  const next = found(["new", "tea"], [["c", 1], ["a", 0], ["d", 0], ["b", 1], ["e"]]);
  const after = (deep) =>
    carryOver(
      found(
        ["tea", "gone"],
        [
          ["a", 0],
          ["b", 0],
          ["x", 1],
        ],
        deep,
      ),
      next,
      () => true,
    ).groups.map(({ results }) => results.map(({ text }) => text).join(""));
  expect(after(false)).toEqual(["d", "abc", "e"]);
  expect(after(true)).toEqual(["d", "ab", "e"]);
});

test("plain text reads the same once it is rendered as Markdown", () => {
  const pieces = [..."\\`*_[]()<>!#$%=~|^&-+. \n", "1", "word", "茶", "amp;", "<b>", "---"];
  const tidy = (text) => text.replace(/\s+/g, " ").trim();
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 14 }), (parts) => {
      const markdown = asMarkdown(parts.join(""));
      const el = createDiv();
      el.innerHTML = marked.parse(markdown).replaceAll("<br>", " ");
      expect(tidy(el.textContent)).toBe(tidy(parts.join("")));
      expect(markdown).not.toMatch(/\[\[|%%|<%|==|(?:^|\s)#\S|(?:^|[^\\])\$/);
    }),
    { numRuns: 500, seed: 1 },
  );
  expect(asMarkdown("About 40% of snake_case (see p. 3) & more.")).toBe("About 40% of snake_case (see p. 3) & more.");
});

test.each([
  ["Journal/May.md", "Drafts/New.md", ["agents"]],
  ["Work/Pay.md", "Work/New.md", ["agents"]],
  ["Journal/May.md", "journal/New.md", []],
  ["Health/Scan.pdf", "Drafts/New.md", ["remote"]],
  ["Health/Scan.pdf", "Health/New.md", []],
  ["Work/Mine/Plan.md", "New.md", ["remote"]],
  ["Work/Mine/Shared.md", "New.md", []],
  ["Money/Bank.md", "New.md", ["remote"]],
  ["Journal/Health/May.md", "New.md", ["agents", "remote"]],
  ["Reading/Book.pdf", "New.md", []],
])("words from %s in %s are newly shown to: %j", async (source, into, leaks) => {
  const files = {
    ".notewell/config.yaml": "format: 1\nquietAfterSeconds: soon\nprivateFolders: [Journal, Work/Pay]\n",
    ".gitignore": "\uFEFFHealth/\r\n",
    "Work/.gitignore": "/Mine/*\n!/Mine/Shared.md\n",
    ".gitattributes": "Money/** filter=git-crypt diff=git-crypt\n*.pdf filter=lfs\n",
  };
  const { vault } = App.createConfigured__({});
  Object.assign(vault.adapter, { exists: async (path) => path in files, read: async (path) => files[path] });
  expect(await leaksOf(await Exposure.read(vault), [source], into)).toEqual(leaks);
});
