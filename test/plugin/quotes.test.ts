// @vitest-environment jsdom
import { App } from "obsidian-test-mocks/obsidian";
import { setup } from "obsidian-test-mocks/setup";
import { expect, test } from "vitest";
import { resolverFor } from "../../daemon/core/links/resolver.js";
import { readsAs } from "../../daemon/core/notes/reads-as.js";
import { placeInsertion } from "../../obsidian-plugin/editor/placement.js";
import { citation } from "../../obsidian-plugin/recall/cite.js";
import { locatePassage } from "../../obsidian-plugin/recall/locate-passage.js";

setup();

/** The passage stands between « and ». */
function cited(marked, { path = "a/Source.md", form = "quote" } = {}) {
  const [source, text] = [marked.replace(/[«»]/g, ""), /«([^]*)»/.exec(marked)[1]];
  const files = { [path]: source, "a/pic.png": "", "a/Near.md": "", "b/Near.md": "" };
  const [app, resolver] = [App.createConfigured__({ files }), resolverFor(Object.keys(files))];
  app.metadataCache.getFirstLinkpathDest = (target, from) =>
    app.vault.getFileByPath(resolver.resolve(target, from) ?? "");
  app.fileManager.generateMarkdownLink = (file, _, subpath, alias) =>
    `[[${file.path.replace(/\.md$/, "")}${subpath}${alias && `|${alias}`}]]`;
  const startLine = marked.slice(0, marked.indexOf("«")).split("\n").length;
  const passage = { file: app.vault.getFileByPath(path), ...locatePassage({ text, startLine }, source) };
  return citation(app, passage, form, "b/Draft.md").text;
}

test.each([
  ["«One %%hidden%% two.%%x%%»", "One two."],
  ["«茶%%私下%%很好 <!-- hidden -->»", "茶很好"],
  ["«A.\n\n%%\nhidden\n\nmore\n%%\n\nB.»", "A.\n\nB."],
  ["«- a\n- %%hidden%%\n- b»", "- a\n- b"],
  ["%% opened above\n\n«hidden %% Seen.»", "Seen."],
  ["<!--\n\n«hidden\n-->\nSeen.»", "Seen."],
  ["«Use `%%x%%` and\n```mermaid\n%% kept\n```»", "Use `%%x%%` and\n```mermaid\n%% kept\n```"],
  ["«One %%don`t show%% and `code`.»", "One and `code`."],
  ["«One %%a ` b%% and ` c.»", "One and ` c."],
  ["«One ` tick. %%hidden `code` too%% Two.»", "One ` tick. Two."],
  ["«One %%hidden\nisn`t%% and `code`.»", "One and `code`."],
  ["«`%%time` %%hidden `%%x` too%% and `%%bash`»", "`%%time` and `%%bash`"],
  ["Up 100%% now.\n\n«One %%hidden%% two.»", "One two."],
  ["Up 100%% now.\n\n«One.\n%%\nhidden\n%%»", "One."],
  ["One %%opened above\n\n«hidden%% Seen %%hidden%%.»", "Seen ."],
  ["«Print 100%% here.»", "Print 100%\\% here."],
  ["| h %%hidden%% |\n|---|\n«| 2 |»", "| h |\n|---|\n| 2 |"],
  ["«Said[^A].»\n\n[^a]: By %%hidden%% [me][1],\n    twice.\n\n[1]: http://x", "Said^[By [me](http://x), twice.]."],
  ["«Said[^1].\n\n[^1]: By `me`.»", "Said^[By `me`.]."],
  ["«[^1]: Alone.»", "\\[^1]: Alone."],
  [
    '«[a][1], [B c][], [b  C] and ![p][1]»\n\n[1]: http://x "T"\n[b c]: <http://y>',
    '[a](http://x "T"), [B c](<http://y>), [b  C](<http://y>) and ![p](http://x "T")',
  ],
  [
    "«[`code`][1] `[a][1]` [[1]] [a](b) \\[1] [no][2]»\n\n[1]: http://x",
    "[`code`](http://x) `[a][1]` [[1]] [a](b) \\[1] [no][2]",
  ],
  ["«- [x] Done [x]\n\n[x]: http://x»", "- [x] Done [x](http://x)"],
  ["«[1]: http://x»", "[1](http://x)"],
  ["«[![p][1]][2]»\n\n[1]: http://x\n[2]: http://y", "[![p](http://x)](http://y)"],
  ["«[a][1]»\n\n```\n[1]: http://x\n```", "[a][1]"],
  ["«[near][1]»\n\n[1]: ./Near.md 'T'", "[[a/Near|near]]"],
  [
    "«![[./pic.png]] ![[./pic.png|200]] ![](./pic.png) ![[#^b]]»",
    "![[a/pic.png]] ![[a/pic.png|200]] ![[a/pic.png]] ![[a/Source#^b]]",
  ],
  ["«[![](./pic.png)](http://x) [`n`](Near.md)»", "[![[a/pic.png]]](http://x) [[a/Near|`n`]]"],
  ["«- a ^one \n- `x`^2»", "- a\n- `x`^2"],
])("%j is quoted as %j", (marked, expected) => {
  expect(cited(marked).split("\n").slice(0, -2).join("\n").replace(/^> ?/gm, "")).toBe(expected);
});

test.each([
  ["a/C# notes.md", "[C# notes](obsidian://notewell?note=a/C%23%20notes.md)"],
  ["a/[draft] 茶 (1).md", "[draft  茶 (1)](a/%5Bdraft%5D%20茶%20%281%29.md#My%20part)"],
  ["a/x^2|y.md", "[x^2 y](a/x%5E2%7Cy.md#My%20part)"],
])("a link can reach %s", (path, expected) => {
  expect(cited("## My part\n\n«Words.»", { path, form: "link" })).toBe(expected);
});

test.each([
  ["## Title %%hidden%%\n\n«Words.»", "[[a/Source]]"],
  ["## Title <!-- hidden -->\n\n«Words.»", "[[a/Source]]"],
  ["## Seen\n\n%%\n\n## Hidden\n\n%%\n\n«Words.»", "[[a/Source#Seen]]"],
  ["«Words.\n%% hidden ^id»\n%%", "[[a/Source]]"],
])("the link for %j holds nothing of its comment", (marked, expected) => {
  expect(cited(marked, { form: "link" })).toBe(expected);
});

test("a passage whose line has grown is no longer in its note", () => {
  const isInNote = (note) => locatePassage({ text: "Tea is good.", startLine: 1 }, note).isInNote;
  expect([isInNote("Tea is good. Or so I thought."), isInNote("New.\n\nTea is good.\n")]).toEqual([false, true]);
});

test.each([
  "from $5 ¦to $50",
  "from $5 to ¦$50",
  "$5,¦ or $6-$7",
  "if x<5¦ and y>3",
  "C#是一门¦语言",
  "见 #1，然后¦再说",
  "见 https://a.b，然后¦再说",
  "a *b¦ and c * d",
])("a link goes in at the cursor in %j", (marked) => {
  const at = marked.indexOf("¦");
  expect(placeInsertion(marked.replace("¦", ""), at, { text: "[[A]]", isBlock: false }).at).toBe(at);
});

test.each(["$a ¦+ b$", "%%hid¦den words%%", "$¦50", "<a ¦href='x'>"])("a link moves past %j", (marked) => {
  expect(placeInsertion(marked.replace("¦", ""), marked.indexOf("¦"), { text: "[[A]]", isBlock: false }).at).toBe(
    marked.length - 1,
  );
});

test.each([
  ["Use **pnpm** for [[Tools/Builds|builds]], see [docs](http://x/a_(b)).", "Use pnpm for builds, see docs.", true],
  ["1. Heat[^a] it %%slowly%% ^id\n2. Pour &amp; <b>wait</b>", "Heat[1] it\nPour & wait", true],
  ["水温要**九十度**，见[[泡茶#水温]]。", "九十度，见泡茶 > 水温", true],
  ["Staging is on port **4100**.", "Staging is on port 4200", false],
  ["Anything.", "…", false],
])("whether %j reads as %j", (note, selection, expected) => {
  expect(readsAs(note, selection)).toBe(expected);
});

test("a heading that links to another note is not part of the citation", () => {
  expect(cited("# Kiln\n\n«Fire slowly.»\n", { form: "link" })).toBe("[[a/Source#Kiln]]");
  expect(cited("# Kiln [[Near]]\n\n«Fire slowly.»\n", { form: "link" })).toBe("[[a/Source]]");
});
