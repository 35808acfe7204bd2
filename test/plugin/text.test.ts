// @vitest-environment jsdom
import fc from "fast-check";
import { marked } from "marked";
import { App } from "obsidian-test-mocks/obsidian";
import { setup } from "obsidian-test-mocks/setup";
import { describe, expect, test } from "vitest";
import { diffOf } from "../../daemon/core/text/diff.js";
import { placeInsertion } from "../../obsidian-plugin/editor/placement.js";
import { layOutGraph } from "../../obsidian-plugin/learning/graph-layout.js";
import { readBlockQuery } from "../../obsidian-plugin/recall/block-query.js";
import { citation } from "../../obsidian-plugin/recall/cite.js";
import { writingAt } from "../../obsidian-plugin/recall/paragraphs.js";
import { locatePassage } from "../../obsidian-plugin/recall/locate-passage.js";
import { triggerIn } from "../../obsidian-plugin/recall/trigger.js";
import { renderDiff } from "../../obsidian-plugin/ui/diff.js";
import { sanitizeMarkdown, PLACEHOLDER } from "../../obsidian-plugin/ui/sanitize-markdown.js";

setup();

const madeOf = (...parts) => fc.array(fc.constantFrom(...parts), { maxLength: 25 }).map((chosen) => chosen.join(""));

describe("rendering", () => {
  const pictures = (target) => (target === "e.png" ? target : undefined);

  test.each([
    "![a\\](e.png)](http://x)",
    "![a [b](e.png)](http://x)",
    "![[e.png]](http://x)",
    "|a|\n|-|\n|b|\n    $= run()",
    "![&!lt;%+ run() %>](x)",
  ])("nothing live is left in %j", (text) => {
    expect(marked.parse(sanitizeMarkdown(text, pictures).markdown)).not.toMatch(/<(?:code|img)|&lt;%/);
  });

  test("indented code that only another parser finds does not start as a query", () => {
    expect(marked.parse(sanitizeMarkdown("1. > \t$= run()", pictures).markdown)).not.toMatch(/<code>\s*\$?=/);
  });

  test("a picture's tag is shown, an escaped mark loses its backslash, and a spaced address stays a link", () => {
    const { markdown, withheld } = sanitizeMarkdown('A <img src="x"> \\<b [t](<My note.md>)', pictures);
    expect(withheld.map(({ value }) => value)).toEqual(['<img src="x">', "<"]);
    expect(markdown).toMatch(/^[^\\]*\[t\]\(My%20note\.md\)$/);
  });

  test("whatever the text, another Markdown parser finds no code, HTML, embed or image in what is rendered", () => {
    const marks = [
      "`",
      "```",
      "~~~",
      "\n",
      "\n\n",
      "    ",
      "\t",
      "> ",
      "- ",
      "1. ",
      "|",
      "|-|\n",
      "!",
      "[",
      "]",
      "[[",
      "]]",
      "(",
      ")",
      "\\",
      "$",
      "<",
      ">",
      "<img src=x>",
      "<div>",
      "<!--",
      "-->",
      "<%",
      "&lt;",
      "%",
      "a",
      "=",
      "http://x",
      "[a]: b\n",
      "#",
      "](e.png)",
      "![[e.png]]",
      "](http://x)",
      "&",
      "lt;",
      "> [!note]\n",
    ];
    fc.assert(
      fc.property(madeOf(...marks), (text) => {
        const { markdown } = sanitizeMarkdown(text, pictures);
        expect(markdown.replaceAll("![[e.png]]", "")).not.toContain("![");
        expect(marked.parse(markdown)).not.toMatch(/<(?:code|img|div|!--)|&lt;%/);
      }),
      { numRuns: 2000 },
    );
  });

  test("ordinary Markdown, maths and the vault's own pictures pass", () => {
    const text = "## A\n\n- **b** [[c|d]] ![[e.png]] $x \\le y$ <https://example.com> 你好！";
    expect(sanitizeMarkdown(text, pictures).markdown.replace(PLACEHOLDER, "")).toBe(text);
  });

  test("a removed line that starts with dashes is not taken for a file's name", () => {
    const el = createDiv();
    renderDiff(el, "--- a.md\n+++ a.md\n@@ -1,1 +1,1 @@\n--- x\n+++ <b>", "named");
    expect(el.findAll(".notewell-diff > *").map((line) => `${line.tagName} ${line.textContent}`)).toEqual([
      "DIV a.md",
      "DEL -- x",
      "INS ++ <b>",
    ]);
  });
});

test("a drawn diff shows exactly the lines that its hunks remove and add", () => {
  const text = madeOf("tea", "茶", " ", "\n", "\n", "-- ", "++ ", "@@", "<b>");
  fc.assert(
    fc.property(text, text, (before, after) => {
      const [el, diff] = [createDiv(), diffOf("a.md", before, after)];
      renderDiff(el, diff, "unnamed");
      const hunks = diff.split("\n").slice(2);
      for (const [tag, mark] of Object.entries({ del: "-", ins: "+" })) {
        const drawn = el.findAll(tag).map(({ textContent }) => mark + textContent);
        expect(drawn).toEqual(hunks.filter((line) => line.startsWith(mark)));
      }
    }),
    { numRuns: 100 },
  );
});

describe("quoting", () => {
  function quoted(source, text, files = {}, path = "a/Source.md") {
    const app = App.createConfigured__({ files: { [path]: source, ...files } });
    app.fileManager.generateMarkdownLink = (file, _, subpath, alias) =>
      `[[${file.path.slice(0, -3)}${subpath}${alias && `|${alias}`}]]`;
    const startLine = source.slice(0, source.indexOf(text)).split("\n").length;
    const passage = { file: app.vault.getFileByPath(path), ...locatePassage({ text, startLine }, source) };
    return citation(app, passage, "quote", "b/Draft.md").text;
  }

  test.each([
    ["under a heading", "# A\n\n## B\n\nWords.", "Words.", "> Words.\n>\n> — [[a/Source#B]]"],
    ["under a repeated heading", "## B\n\nx\n\n## B\n\nWords.", "Words.", "> Words.\n>\n> — [[a/Source]]"],
    ["with a block id", "Words. ^id1", "Words. ^id1", "> Words.\n>\n> — [[a/Source#^id1|Source]]"],
    ["from inside code", "```sh\na\n  b ^c\nd\n```", "  b ^c", "> ```sh\n>   b ^c\n> ```\n>\n> — [[a/Source]]"],
    ["from inside a table", "| h |\n|---|\n| 1 |\n| 2 |", "| 2 |", "> | h |\n> |---|\n> | 2 |\n>\n> — [[a/Source]]"],
    [
      "from below a row of dashes",
      "| h |\n|---|\n| 1 |\n| - |\n| 2 |",
      "| 2 |",
      "> | h |\n> |---|\n> | 2 |\n>\n> — [[a/Source]]",
    ],
    ["with a Markdown link in a cell", "| [b](#B) |", "| [b](#B) |", "> | [[a/Source#B\\|b]] |\n>\n> — [[a/Source]]"],
    [
      "with a bar in a link's words",
      "[[#B|this|that]]",
      "[[#B|this|that]]",
      "> [[a/Source#B|this|that]]\n>\n> — [[a/Source]]",
    ],
    ["from a nested list", "- a\n\t- b\n\t\t- c", "\t- b\n\t\t- c", "> - b\n> \t- c\n>\n> — [[a/Source]]"],
    ["that opens a comment", "Seen %% unseen\n\nmore %%", "Seen %% unseen", "> Seen\n>\n> — [[a/Source]]"],
    [
      "with footnotes",
      "Said[^1] so[^2].\n\n[^1]: By me.",
      "Said[^1] so[^2].",
      "> Said^[By me.] so\\[^2].\n>\n> — [[a/Source]]",
    ],
    ["that links within its note", "See [[#B]].", "See [[#B]].", "> See [[a/Source#B|B]].\n>\n> — [[a/Source]]"],
  ])("a passage %s reads the same in the draft", (_, source, text, expected) => {
    expect(quoted(source, text)).toBe(expected);
  });

  test("a quoted row keeps its cells and its words, whatever links it holds", () => {
    const links = ["[[#B|one]]", "[[#B|one|two]]", "[one](#B)", "[one](<#B C>)", "[[Gone|one]]", "[one](http://x)"];
    const cell = fc.constantFrom(...links, "one", "`[[#B]]`").map((text) => text.replaceAll("|", "\\|"));
    const cellsOf = (line) => line.split(/(?<!\\)\|/).map((text) => text.match(/one|two|`.*`/g));
    fc.assert(
      fc.property(fc.array(cell, { minLength: 1, maxLength: 4 }), (cells) => {
        const row = `| ${cells.join(" | ")} |`;
        const [line] = quoted(row, row).split("\n");
        expect(cellsOf(line)).toEqual(cellsOf(row));
        expect(line).not.toMatch(/(?<!`\[)[[(<]#B/);
      }),
      { numRuns: 60 },
    );
  });

  test("a skill is cited by its name", () => {
    expect(quoted("Steep.", "Steep.", {}, "Skills/brew/SKILL.md")).toContain("— [[Skills/brew/SKILL|brew]]");
  });

  test("a passage is found where it has moved to, in any line ends", () => {
    expect(locatePassage({ text: "a\nb", startLine: 1 }, "\uFEFFnew\r\n\r\na\r\nb\r\n").line).toBe(2);
  });

  test("what is inserted stands apart, and never in the properties", () => {
    fc.assert(
      fc.property(madeOf("word", " ", "\n", "!", "茶"), fc.boolean(), fc.nat(), (body, hasProperties, spot) => {
        const head = hasProperties ? "---\na: b\n---" : "";
        const note = head + (head && body && "\n") + body;
        const { at, text } = placeInsertion(note, spot % (note.length + 1), { text: "> Q", isBlock: true });
        const edited = note.slice(0, at) + text + note.slice(at);
        expect(edited).toMatch(/(^|\n\n)> Q\n\n/);
        expect(edited.startsWith(head && `${head}\n`)).toBe(true);
      }),
    );
  });

  const inserted = (marked, insertion) => {
    const note = marked.replace("¦", "");
    const { at, text } = placeInsertion(note, marked.indexOf("¦"), insertion);
    return note.slice(0, at) + text + note.slice(at);
  };

  test.each([
    ["Wow!¦", "Wow! [[A|a]]"],
    ["wonder¦ful day", "wonderful [[A|a]] day"],
    ["乌龙¦茶", "乌龙[[A|a]]茶"],
    ["¦# Title", "# [[A|a]] Title"],
    ["¦- [ ] item", "- [ ] [[A|a]] item"],
    ["[[Oth¦er note]]", "[[Other note]] [[A|a]]"],
    ["[x](http://exa¦mple.com).", "[x](http://example.com) [[A|a]]."],
    ["para ^abc¦", "para [[A|a]] ^abc"],
    ["| a | b |¦\n|-|-|", "| a | b [[A\\|a]] |\n|-|-|"],
    ["a¦ | b\n-|-", "a [[A\\|a]] | b\n-|-"],
    ["a **¦bold** b", "a **bold** [[A|a]] b"],
    ["a $$x +¦ y$$ b", "a $$x + y$$ [[A|a]] b"],
    ["$$\na\n\nb¦\n$$", "$$\na\n\nb\n$$\n\n[[A|a]]\n\n"],
    ["[![a](b.png)¦](http://x/A_(b)_c)", "[![a](b.png)](http://x/A_(b)_c) [[A|a]]"],
    ["¦[^1]: note", "[^1]: [[A|a]] note"],
    ["Title\n==¦===", "Title\n=====\n\n[[A|a]]\n\n"],
    ["https://a.b/中文¦", "https://a.b/中文 [[A|a]]"],
    ["3.¦14", "3.14 [[A|a]]"],
    ["break  ¦\nb", "break [[A|a]]  \nb"],
    ["```\nlet a¦ = 1;\n```", "```\nlet a = 1;\n```\n\n[[A|a]]\n\n"],
    ["```\na\n```¦", "```\na\n```\n\n[[A|a]]\n\n"],
    ["$$\nx¦\n$$", "$$\nx\n$$\n\n[[A|a]]\n\n"],
  ])("a link wanted in %j breaks nothing", (marked, expected) => {
    expect(inserted(marked, { text: "[[A|a]]", isBlock: false })).toBe(expected);
  });

  test.each([
    ["**bold ¦words** end.\nNext.", "**bold words** end.\n\n> Q\n> R\n\nNext."],
    ["wrapped¦ and\nended.", "wrapped and\nended.\n\n> Q\n> R\n\n"],
    ["| a¦ |\n|---|\n| b |", "| a |\n|---|\n| b |\n\n> Q\n> R\n\n"],
    ["> [!note]\n> One.¦\n> Two.", "> [!note]\n> One.\n> Two.\n\n> Q\n> R\n\n"],
    ["- a\n\t- b¦\n\t- c", "- a\n\t- b\n\t  > Q\n\t  > R\n\t- c"],
    ["1.  a¦\n2.  b", "1.  a\n    > Q\n    > R\n2.  b"],
    ["text.¦\n^id", "text.\n^id\n\n> Q\n> R\n\n"],
    ["1. a\n2. ¦", "1. a\n2. > Q\n   > R\n\n"],
    ["A.\n\n¦B.", "A.\n\n> Q\n> R\n\nB."],
  ])("a quote wanted in %j breaks nothing", (marked, expected) => {
    expect(inserted(marked, { text: "> Q\n> R", isBlock: true })).toBe(expected);
  });
});

test.each([
  ["see @@small teams", { at: 4, query: "small teams" }],
  ["关于＠＠团队", { at: 2, query: "团队" }],
  ["@@ -1,2 +1,3", undefined],
  ["iPhone@@", { at: 6, query: "" }],
  ["@@乌龙茶，我喜欢", undefined],
  ["`@@ver", undefined],
  ["@@bob about tomorrow.", undefined],
  ["@@乌龙茶、绿茶", undefined],
  ["@@node.js", { at: 0, query: "node.js" }],
])("the trigger in %s", (line, expected) => {
  expect(triggerIn(line, "@@")).toEqual(expected);
});

test("the paragraph being written leaves out quotes, and borrows the one above while it is short", () => {
  const note = "The first paragraph, which is long enough to tell.\n\n> A quote\n\nNew\n\nLater.";
  expect(writingAt(note, 2)).toBe("The first paragraph, which is long enough to tell.");
  expect(writingAt(note, 4)).toBe("The first paragraph, which is long enough to tell.\n\nNew");
});

test("a code block takes options in any usual form, and names a bad one", () => {
  expect(
    readBlockQuery('Why: small teams\r\nKind：note，memory\nfolder: "/My work"\nsince: 2024/5/6\nlimit: 3'),
  ).toEqual({
    query: "Why: small teams",
    kinds: ["note", "memory"],
    folders: ["My work"],
    since: "2024-05-06",
    limit: 3,
  });
  expect(() => readBlockQuery("limit: 0")).toThrow("“limit: 0” cannot be read. Write a value such as: 1–200.");
});

test("a code block's options are read wherever they stand, and every other line is its query", () => {
  const options = {
    "kind: Note，memory": { kinds: ["note", "memory"] },
    "FOLDER： /My work": { folders: ["My work"] },
    "  tag:a, b,": { tags: ["a", "b"] },
    'until: "2024/5/6"': { until: "2024-05-06" },
    "limit: 7": { limit: 7 },
  };
  const lines = fc.shuffledSubarray([...Object.keys(options), "small teams", "Why: 团队", "limits: none", "a tag: b"]);
  fc.assert(
    fc.property(lines, fc.constantFrom("\n", "\r\n"), (chosen, end) => {
      const query = chosen.filter((line) => !options[line]).join("\n");
      const expected = Object.assign({ query, limit: 5 }, ...chosen.map((line) => options[line]));
      expect(readBlockQuery(chosen.join(end))).toEqual(expected);
    }),
  );
});

test("in the graph the newest comes first, level with its source, and no two nodes share a place", () => {
  const nodes = [
    { id: "m1", kind: "memory", date: "2031-01-01" },
    { id: "m2", kind: "memory", date: "2031-02-01" },
    ...["a", "b"].map((id) => ({ id, kind: "note" })),
  ];
  const edges = [
    ["m2", "a"],
    ["m2", "b"],
    ["m1", "a"],
  ].map(([from, to]) => ({ from, to }));
  const seats = [...layOutGraph({ nodes, edges, timeline: [] }, 10)].map(([id, { row }]) => `${id} ${row}`);
  expect(seats).toEqual(["m2 0", "a 0", "b 1", "m1 2"]);
});
