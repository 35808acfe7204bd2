import fc from "fast-check";
import { expect, test } from "vitest";
import { claimsOf } from "../../../daemon/core/recall/material/claims.js";
import { outlineOf } from "../../../daemon/core/recall/material/points.js";

const SALT = "Salt slows the yeast, so the dough can rise all night.";
const STEAM = "Steam keeps the crust soft while the loaf is still growing.";
const RYE = "Rye has little gluten, and gains nothing from kneading.";
const textsOf = (...lines) => outlineOf(lines.join("\n")).points.map(({ text }) => text);

test("a list's items are the points, with their lines, and the words around it are not", () => {
  const draft = `---\ndate: 2031-01-01\n---\n# Bread\n\nI was asked for the recipe again at the fair.\n\n- ${SALT}\n- ${STEAM}\n- ${RYE}\n\nMy neighbours have had enough of it by now.\n\nTODO: photos`;

  for (const text of [draft, `\ufeff${draft.replaceAll("\n", "\r\n")}`]) {
    expect(outlineOf(text)).toEqual({
      context: "Bread",
      points: [SALT, STEAM, RYE].map((each, at) => ({ text: each, startLine: 8 + at, endLine: 8 + at })),
    });
  }
});

test.each([
  [
    "greetings",
    ["Hi all, and welcome to the new readers.", SALT, STEAM, "That's all for this week, thanks for reading."],
  ],
  ["an aside", [SALT, "(I still have some starter, if anyone wants it.)", STEAM]],
  ["reminders", [`${SALT} TODO: find the source`, "- [ ] Ask the mill about the grain that they use", STEAM]],
  ["comments", [SALT, "%%\nThis part is weak and has to be argued better.\n%%", STEAM]],
  ["quotes and code", [SALT, `> ${RYE}`, "```\nbake --hot --long --with-a-lid-on-the-pot\n```", STEAM]],
  ["Chinese remarks", ["最近总有人问我面包的事，干脆记下来。", SALT, STEAM, "以上只是个人体会，欢迎大家留言指正。"]],
])("%s make no points", (_, paragraphs) => {
  expect(textsOf(paragraphs.join("\n\n"))).toEqual([SALT, STEAM]);
});

test("a thesis before a list is a point, and so are several paragraphs", () => {
  const list = ["- Weigh the flour.", "- Warm the water.", "- Wait for the bubbles."];

  expect(textsOf("Home bread fails because we hurry it.", "", ...list)).toHaveLength(4);
  expect(textsOf(SALT, "", STEAM, "", ...list)).toHaveLength(5);
});

test.each([
  "People subscribe to newsletters when they distrust their feeds.",
  "Thanks to checksums, a damaged copy can be told from a good one.",
  "Platforms see you as a product that can be sold to advertisers.",
  "This piece of the protocol elects a leader by a majority.",
  "Twenty years ago anyone could host a page of their own.",
  "Right to repair gives people a say over their own tools.",
  "文本文件是最耐久的格式，五十年后仍然能打开。",
  "个人经验只有写成卡片，才能被反复使用。",
  "最近几年，双链笔记把知识管理从分类变成了连接。",
])("%s is a point, first or last, and beside a list", (claim) => {
  for (const body of [[SALT, STEAM].join("\n\n"), [SALT, STEAM, RYE].map((each) => `- ${each}`).join("\n")]) {
    expect(textsOf(claim, "", body)).toContain(claim);
    expect(textsOf(body, "", claim)).toContain(claim);
  }
});

test("callouts and a table's rows are points, and code and pictures hide none", () => {
  const draft = [
    `![A loaf](loaf.png)_A loaf that is still warm from the oven_`,
    "```python\n%%time\n```",
    `> [!note]\n> ${SALT}`,
    "```python\n%%time\n```",
    `| Part | Why |\n| --- | --- |\n| Oven | ${STEAM} |\n| Flour | ${RYE} |`,
  ];

  expect(outlineOf(draft.join("\n\n")).points.map(({ text, startLine }) => [startLine, text])).toEqual([
    [8, SALT],
    [16, `Oven: ${STEAM}`],
    [17, `Flour: ${RYE}`],
  ]);
});

test("a heading goes with its only paragraph, and a bare heading is a point", () => {
  expect(
    textsOf("## Salt", SALT, "## Oven", STEAM, "", RYE, "## Why loaves go stale", "## Ending", "Something brisk."),
  ).toEqual([`Salt\n${SALT}`, STEAM, RYE, "Why loaves go stale"]);
});

test("items nested under a label are points, and under a claim they explain it", () => {
  expect(textsOf("1. Dough", `   - ${SALT}`, `   - ${RYE}`, `2. ${STEAM}`, "   - a lid will do")).toEqual([
    SALT,
    RYE,
    `${STEAM}\na lid will do`,
  ]);
});

test("Chinese paragraphs need no blank line between them, and wrapped lines stay together", () => {
  const lines = ["盐会让酵母慢下来，所以面团可以放心地发上一整夜。", "蒸汽让表皮保持柔软，面包才能在炉子里继续长大。"];

  expect(textsOf(...lines)).toEqual(lines);
  expect(textsOf("Salt slows the yeast, so the", "dough can rise all night.")).toHaveLength(1);
});

test.each(["Tea", "# Tea", "TODO: tea", "> Tea"])("%j is still one point", (draft) => {
  expect(textsOf(draft)).toEqual([expect.stringMatching(/tea/i)]);
});

test("any draft gives one to twelve points, in order and within its lines, each with a claim", () => {
  const line = fc.oneof(
    fc.constantFrom(
      "",
      "",
      "# Title",
      "## Part",
      "```",
      "---",
      "%%",
      `- ${SALT}`,
      `   - ${RYE}`,
      `${STEAM} `.repeat(9),
      "1、盐",
    ),
    fc.string({ unit: "grapheme" }),
  );
  const check = (lines) => {
    const draft = [...lines, SALT].join("\n");
    const { points } = outlineOf(draft);
    const edges = points.flatMap(({ startLine, endLine }) => [startLine, endLine]);

    expect(points.length).toSatisfy((count) => count >= 1 && count <= 12);
    expect([1, ...edges, draft.split("\n").length]).toSatisfy((all) =>
      all.every((each, at) => at === 0 || each >= all[at - 1]),
    );
    expect(new Set(claimsOf(points).map(({ point }) => point)).size).toBe(points.length);
  };
  fc.assert(fc.property(fc.array(line, { maxLength: 60, size: "max" }), check), { seed: 17, numRuns: 150 });
});
