import fc from "fast-check";
import { expect, test } from "vitest";
import { resolverFor } from "../../../daemon/core/links/resolver.js";
import { retargetCanvas, retargetLinks } from "../../../daemon/core/links/retarget.js";
import { targetLike } from "../../../daemon/core/links/write-link.js";

const renamed = (text, name = "New one") =>
  retargetLinks(text, (target) => (/^old(\.md)?$/i.test(target) ? target.replace(/old/i, () => name) : undefined));

test.each([
  ["[[Old]], ![[old#Part|shown]] and [[ Old #^b1]]", "[[New one]], ![[New one#Part|shown]] and [[ New one #^b1]]"],
  ['[Old](Old.md#A%20b "Old") [x](<Old.md>)', '[Old](New%20one.md#A%20b "Old") [x](<New one.md>)'],
  ["| a |\n|---|\n| [[Old\\|it]] |", "| a |\n|---|\n| [[New one\\|it]] |"],
  ["\uFEFF# [[Old]]\r\n\r\n- a\r\n  [[Old]]\r", "\uFEFF# [[New one]]\r\n\r\n- a\r\n  [[New one]]\r"],
  ['---\nup: "[[Old]]"\n---\n[[Older]]', '---\nup: "[[New one]]"\n---\n[[Older]]'],
])("only the target changes in %j", (before, after) => {
  expect(renamed(before)).toBe(after);
});

test.each([
  "`[[Old]]` and \\[[Old]] and $$[[Old]]$$",
  "```\n[[Old]]\n```\n\n    [[Old]]\n\n<div>[[Old]]</div>",
  "[Old](https://example.com/Old) and Old",
])("%j holds no link to change", (text) => {
  expect(renamed(text)).toBe(text);
});

test("a name is written as its place needs, or the link is left", () => {
  expect(renamed("---\nup: '[[Old]]'\n---\n", "It's")).toBe("---\nup: '[[It''s]]'\n---\n");
  expect(renamed('---\nup: "[[Old]]"\n---\n', 'A "b"')).toBe('---\nup: "[[A \\"b\\"]]"\n---\n');
  expect(renamed("[[Old]] [x](Old.md)", "a[1] $&")).toBe("[[Old]] [x](a%5B1%5D%20$%26.md)");
});

test("a canvas's cards follow, and its layout stays", () => {
  const canvas = '{\n\t"nodes":[{"file":"a/Old.md"},\n\t{"text":"See\\n[[Old]]"}]}';
  const moved = { "/a/Old.md": "/b/New.md", Old: "New" };

  expect(retargetCanvas(canvas, (target) => moved[target])).toBe(
    '{\n\t"nodes":[{"file":"b/New.md"},\n\t{"text":"See\\n[[New]]"}]}',
  );
});

test("a new target keeps the style of the old one", () => {
  const resolver = resolverFor(["b/c/New.md", "a/Twin.md", "b/Twin.md"]);
  const like = (earlier, path = "b/c/New.md") => targetLike(earlier, "b/d/From.md", path, resolver);

  expect(["Old", "a/Old.md", "../../a/Old", "/a/Old"].map((each) => like(each))).toEqual([
    "New",
    "b/c/New.md",
    "../c/New",
    "/b/c/New",
  ]);
  expect(like("Old", "a/Twin.md")).toBe("a/Twin");
});

test("whatever a note holds, nothing but the name changes", () => {
  const piece = fc.constantFrom(
    ...["[[Old]]", "[[Old#a|b]]", "[x](Old)", "[[", "]]", "`", "```", "---", "a: ", "'", "茶", "> ", "- ", " "],
    ...["\n", "\r\n", "\r", "\n\n", "<b>", "\\"],
  );
  const swap = (text, from, to) => retargetLinks(text, (target) => (target === from ? to : undefined));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      const there = swap(pieces.join(""), "Old", "Newer");
      expect(there.replaceAll("Newer", "Old")).toBe(pieces.join(""));
    }),
    { seed: 19, numRuns: 500 },
  );
});
