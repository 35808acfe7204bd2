import { expect, test } from "vitest";
import { findMention } from "../../../daemon/features/tidy/mentions/find-mention.js";
import { vaultWith } from "../../support/vault.js";

const found = async (vault, wanted) => (await vault.tidy({})).findings.filter(({ kind }) => kind === wanted);

const ESSAY = [
  "Reduction firing starves the kiln of oxygen, so the flame pulls it out of the iron in the glaze instead.",
  "That is why one recipe comes out honey in an electric kiln and sea green in a gas one.",
  "Start reducing at about cone twelve below, and hold a light reduction until the last cone bends.",
].join("\n\n");

test("a mention becomes a link with the sentence as it was, and one that is undone is not offered again", async () => {
  const vault = await vaultWith({
    "Ash glaze.md": "Wood ash melts into a runny green glass.\n",
    "还原烧.md": "窑里缺氧的时候，铁会变成青色。\n",
    "Plans.md": "# Ash glaze plans\r\n\r\nI want to try ash glazes on the big jar, and then ash glaze again.",
    "日记.md": "今天第一次试了还原烧，效果比想象的好。\n",
  });

  const findings = await found(vault, "unlinked-mention");
  expect(findings.map(({ paths }) => paths).sort()).toEqual([
    ["Plans.md", "Ash glaze.md"],
    ["日记.md", "还原烧.md"],
  ]);
  const changes = [];
  for (const { id } of findings) changes.push((await vault["tidy/apply"]({ id })).change);

  expect(vault.read("Plans.md")).toBe(
    "# Ash glaze plans\r\n\r\nI want to try [[Ash glaze|ash glazes]] on the big jar, and then ash glaze again.",
  );
  expect(vault.read("日记.md")).toBe("今天第一次试了[[还原烧]]，效果比想象的好。\n");
  await vault.undo({ id: changes[0] });
  expect(await found(vault, "unlinked-mention")).toEqual([]);
});

test("a mention in a long note with no links ranks below one in a note that the user links from", async () => {
  const text = "An ash glaze suits this firing well.";
  const vault = await vaultWith({
    "Ash glaze.md": "Wood ash melts into a runny green glass.\n",
    "Kiln.md": "It burns gas.\n",
    "Article.md": `${ESSAY}\n\n${text}\n`,
    "Plans.md": `The [[Kiln]] is mended. ${text}\n`,
  });

  const findings = await found(vault, "unlinked-mention");

  expect(findings.filter(({ paths }) => paths[1] === "Ash glaze.md").map(({ paths }) => paths[0])).toEqual([
    "Plans.md",
    "Article.md",
  ]);
});

test("a word that the user seldom links is left alone, and so are private and ignored notes", async () => {
  const ordinary = Array.from({ length: 6 }, (_, at) => [`Day ${at}.md`, `The clay was dry by hour ${at} today.\n`]);
  const vault = await vaultWith({
    ...Object.fromEntries(ordinary),
    ".gitignore": "Local/\n",
    ".notewell/config.yaml": "format: 1\nprivateFolders: [Journal]\n",
    "Clay.md": "Weathered rock, mostly.\n",
    "Journal/Studio rent.md": "It is too high for us.\n",
    "Local/Kiln fund.md": "We have saved half of it.\n",
    "Plans.md": "We should talk about the studio rent, and about the kiln fund.\n",
  });

  expect(await found(vault, "unlinked-mention")).toEqual([]);
});

test.each([
  "Run `ash glaze` to see what it does.",
  "See [the ash glaze page](https://example.com/ash glaze) for more of this.",
  "> Someone else wrote that ash glaze is easy.",
  "| The ash glaze is in this table | yes |",
  "%% The ash glaze is only in a comment here. %%",
  "They went to the Kyoto Ash Glaze Museum last year.",
  "A cash glaze is something quite different.",
  "ash glaze up",
  '- "We found that an ash glaze runs badly on any upright wall," says the paper.',
  "---\nsummary: all about the ash glaze that I use\n---\n",
])("%j is no place for a link", (text) => {
  expect(findMention(text, "Ash glaze")).toBeUndefined();
});

test("a Chinese name inside another word is no mention", () => {
  expect(findMention("他是一名研究生，今年毕业。", "研究")).toBeUndefined();
  expect(findMention("这项研究用了三年的时间。", "研究")).toMatchObject({ column: 2 });
});

test("a copy is archived whole, its links lead to the fuller note, and undo brings it back", async () => {
  const copy = `${ESSAY} ^old\n`;
  const vault = await vaultWith({
    "Reduction.md": `${ESSAY}\n\nA damper that is nearly shut gives a lazy orange flame at the spy hole.\n`,
    "drafts/Gas firing.md": copy,
    "Plans.md": "[[Gas firing|how]] and [[Gas firing#^old]]\n",
  });

  const [finding, ...others] = await found(vault, "duplicate");
  expect([finding.paths, others]).toEqual([["drafts/Gas firing.md", "Reduction.md"], []]);
  const { change } = await vault["tidy/apply"]({ id: finding.id });

  expect(vault.read("Notewell/Archive/Duplicates/Gas firing.md")).toBe(copy);
  expect(vault.read("Plans.md")).toBe("[[Reduction|how]] and [[Gas firing#^old]]\n");
  expect((await vault.tidy({})).findings).toEqual([]);
  await vault.undo({ id: change });
  expect(vault.read("drafts/Gas firing.md")).toBe(copy);
  expect(await found(vault, "duplicate")).toEqual([]);
});

test("notes from one template, a plugin's settings and private notes are not offered as copies", async () => {
  const settings = `\`\`\`yaml:plugin\n${"show the column with a wide border and sort it by name: true\n".repeat(12)}\`\`\`\n`;
  const secret =
    "I have decided to give up the studio in the spring, and have not told anybody at the market about it yet.";
  const vault = await vaultWith({
    ".notewell/config.yaml": "format: 1\nprivateFolders: [Journal]\n",
    "Week 1.md": `${ESSAY}\n\nGood.\n`,
    "Week 2.md": `${ESSAY}\n\nBad.\n`,
    "Books table.md": settings,
    "Films table.md": settings,
    "Journal/Leaving.md": secret,
    "Journal/Leaving copy.md": secret,
  });

  expect(await found(vault, "duplicate")).toEqual([]);
});
