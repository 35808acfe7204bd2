import { expect, test } from "vitest";
import { Catalog } from "../../../daemon/core/index/catalog.js";
import { INDEX_FORMAT } from "../../../daemon/core/index/format.js";
import { bytesOf } from "../../../daemon/core/index/records.js";
import { fileInMemory, Segment } from "../../../daemon/core/index/segment.js";
import { sha256 } from "../../../daemon/node/disk/files.js";
import { layout, wordsOfSegment, recallIn } from "../../support/catalog.js";

const DATED = "---\ndate: 2031-02-03\n---\n";
const SAMPLE = {
  "Birds/Herons (field notes).md": `---
date: 2031-02-03
title: Herons
aliases: [苍鹭, 🐦 Waders]
tags: [birds/waders]
author: A ringer
---
# Wading

Herons were running ahead of the café's naïve ＣＡＴ, in C++ and camelCase. See [[Egrets|the egrets]] and [a map](Maps/Fen.md). ^one

## 白鹭

白鹭站在浅水里，等鱼游过。カタカナ 한국어 Straße مَرْحَبًا #remember

\`\`\`js
const heron = "[[not a link]]";
\`\`\`

${"A long line about reeds and tides. ".repeat(150)}

| Bird | Count |
| --- | --- |
| Heron | 12 |
`,
  "2031-02-04.canvas": '{"nodes":[{"id":"a","type":"text","text":"A bittern [[Herons]]"}],"edges":[]}',
  "Notewell/Memory/Birds.md": `${DATED}# Birds\n\n- Herons wade. (2031-02-05, [[Herons]]) ^m-abc\n`,
  "Notewell/Conversations/2031-02/2031-02-06 Talk.md": `${DATED}## You · 2031-02-07 10:00\n\nWhere do herons nest?\n`,
  "Notewell/Skills/count/SKILL.md":
    "---\nname: count\ndescription: Counts birds.\ndate: 2031-02-03\n---\nCount them.\n",
  "Photo.png": undefined,
};

// If this fails, segments that users already have would give other answers than new ones. Increase INDEX_FORMAT, and
// then put the new format and hash here.
test("the same notes give the same segment for as long as the format's number stays", () => {
  expect([INDEX_FORMAT, sha256(bytesOf(wordsOfSegment(SAMPLE))).slice(0, 16)]).toEqual([2, "861eff5985fa6e9f"]);
});

test("a flipped bit anywhere in a segment gives an error or the right answer, never a wrong one", async () => {
  const words = wordsOfSegment({ "a.md": "A heron. [[b]] #bird", "b.md": "An egret and a heron." });
  const answers = async (stored) => {
    const catalog = new Catalog(layout);
    catalog.add(await Segment.open("test", fileInMemory(stored), layout.folder));
    return [await recallIn(catalog, { query: "heron egre" }), await catalog.note("a.md").read()];
  };
  const right = await answers(words);
  let errors = 0;

  for (let at = 0; at < words.length; at++) {
    const answer = await answers(words.with(at, words[at] ^ (1 << (at % 32)))).catch(() => void errors++);
    expect(answer ?? right).toEqual(right);
  }

  expect(right[0].results).toHaveLength(2);
  expect(errors).toBeGreaterThan(words.length / 2);
});
