import fc from "fast-check";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { describe, expect, test } from "vitest";
import { addressKey, feedAddress } from "../../../daemon/core/text/address.js";
import { itemsOfDigest, withDigest } from "../../../daemon/features/feeds/digest/digest.js";
import {
  readSubscriptions,
  withoutSubscription,
  withSubscriptions,
} from "../../../daemon/features/feeds/subscriptions/subscriptions.js";
import { readFeedPreferences, ruleFinder, subjectFinder } from "../../../daemon/features/feeds/digest/preferences.js";
import { FEED_WORDS } from "../../../daemon/features/feeds/digest-words.js";
import { parseNote } from "../../../daemon/core/recall/parse-note.js";
import { withSectionLeftEmpty } from "../../../daemon/features/skills/runs/left-empty.js";
import { atOnce } from "../../../daemon/core/slices.js";
import { Layout } from "../../../daemon/core/vault/layout.js";
import { markdownOf } from "../../../daemon/features/feeds/parse/article.js";
import { retryTime } from "../../../daemon/features/feeds/web/fetch.js";
import { JOBS } from "../../../daemon/features/feeds/parse/jobs.js";
import { isPrivateAddress } from "../../../daemon/node/net/private-address.js";
import { TODAY } from "../../support/vault.js";
import { escaped, rss } from "../../support/web.js";

const BASE = "https://example.com/feed";
const listing = (bytes, type = "") => JOBS.listing({ address: BASE, type, bytes: Buffer.from(bytes) });

describe("a feed", () => {
  const ITEM = { title: "Tea & cake", address: "https://example.com/tea", summary: "Steep it.", date: "2031-05-03" };
  const [when, link] = ["2031-05-03T12:00:00", "/tea?utm_source=rss"];
  test.each([
    ["RSS", rss([{ title: "Tea & cake", link, summary: "<p>Steep <b>it</b>.</p>", date: new Date(when) }])],
    [
      "Atom",
      `<feed xmlns="http://www.w3.org/2005/Atom"><title>T</title><entry><title>Tea &amp; cake</title><link rel="replies" href="/c"/><link href="${link}"/><summary>Steep it.</summary><updated>${when}</updated></entry></feed>`,
    ],
    [
      "JSON Feed",
      JSON.stringify({
        version: "https://jsonfeed.org/version/1.1",
        title: "T",
        items: [{ id: "1", url: link, title: "Tea & cake", content_text: "Steep it.", date_published: when }],
      }),
    ],
    [
      "arXiv, without its revisions",
      rss([
        {
          title: "Tea & cake",
          link,
          summary: "arXiv:3105.00001v1 Announce Type: new \nAbstract: Steep it.",
          date: new Date(when),
        },
        { title: "Old", summary: "arXiv:3001.00002v3 Announce Type: replace \nAbstract: Again." },
      ]),
    ],
  ])("is read from %s", (_, text) => {
    expect(listing(text).items).toMatchObject([ITEM]);
  });

  const declaring = (label, title) => {
    const [before, after] = rss(["@"]).replace('"1.0"', `"1.0" encoding="${label}"`).split("@");
    return Buffer.concat([Buffer.from(before), Buffer.from(title, "hex"), Buffer.from(after)]);
  };
  test.each([
    ["GB2312", declaring("GB2312", "c2ccb2e8"), "text/xml; charset=utf-8", "绿茶"],
    ["Big5", declaring("Big5", "baf1aff9"), "", "綠茶"],
    ["Shift_JIS", declaring("Shift_JIS", "82a89283"), "", "お茶"],
    ["Windows-1252", declaring("iso-8859-1", "937468e994"), "", "“thé”"],
    ["a charset in the header alone", declaring("", "c2ccb2e8"), "text/xml; charset=gbk", "绿茶"],
    ["UTF-16", Buffer.from(`\ufeff${rss(["绿茶"])}`, "utf16le"), "", "绿茶"],
    ["UTF-8 that is called Latin-1", `\ufeff\r\n${rss(["绿茶"])}`, "text/xml; charset=iso-8859-1", "绿茶"],
  ])("is decoded from %s", (_, bytes, type, title) => {
    expect(listing(bytes, type).items[0].title).toBe(title);
  });

  test("keeps angle brackets that are no tags, and takes no link that is not to the web", () => {
    const { items } = listing(rss(["Vec<T> and <b>bold</b>", { title: "Run", link: "javascript:alert(1)" }]));
    expect(items.map(({ title }) => title)).toEqual(["Vec<T> and bold", "Run"]);
    expect(items[1].address).toBe(BASE);
  });
});

test("an address is the same however it is written, and no other's", () => {
  const same = [
    ["https://example.com/a/b?x=1&y=2", "http://WWW.example.com:80/a/b/?y=2&utm_medium=rss&x=1#comments"],
    ["https://example.com/茶", "https://example.com/%e8%8c%b6/index.html?ref=rss"],
    ["https://arxiv.org/abs/3105.00001", "http://export.arxiv.org/pdf/3105.00001v2.pdf"],
  ];
  for (const [a, b] of same) expect(addressKey(b)).toBe(addressKey(a));
  const distinct = ["/?p=1", "/?p=2", "/A", "/a", "/#/one", "/#/two"].map((path) =>
    addressKey(`https://example.com${path}`),
  );
  expect(new Set(distinct).size).toBe(6);
  expect(["arxiv:cs.CL", "example.com/feed", "feed://example.com/feed"].map(feedAddress)).toEqual([
    "https://rss.arxiv.org/rss/cs.CL",
    BASE,
    BASE,
  ]);
  expect(() => feedAddress("file:///notes")).toThrow("not a web address");
  expect(() => feedAddress("https://me:pw@example.com")).toThrow("password");
});

test("private ranges are told from public ones, and Retry-After is read in both forms", () => {
  const inside = [
    "127.9.9.9",
    "10.0.0.1",
    "172.31.0.1",
    "192.168.1.1",
    "169.254.1.1",
    "0.0.0.0",
    "::1",
    "fd00::1",
    "::ffff:7f00:1",
  ];
  expect(inside.filter((address) => !isPrivateAddress(address))).toEqual([]);
  expect(["203.0.113.5", "172.32.0.1", "2001:db8::1"].filter(isPrivateAddress)).toEqual([]);
  const later = TODAY.getTime() + 120_000;
  expect(["120", new Date(later).toUTCString(), "soon"].map((header) => retryTime(header, TODAY))).toEqual([
    later,
    later,
    undefined,
  ]);
});

test("notes kept by hand are read leniently, and edited by the line", () => {
  const note =
    "# Feeds\r\n\r\n* [A](https://a.example/feed) my favourite\r\n- ~~https://paused.example~~\r\n- a thought\r\n\r\n## 论文\r\n\r\n1. 语言：arxiv:cs.CL";
  const { listed, unread } = readSubscriptions(note);
  expect(listed).toMatchObject([
    { name: "A", address: "https://a.example/feed", group: undefined },
    { name: "语言", address: "https://rss.arxiv.org/rss/cs.CL", group: "论文" },
  ]);
  expect(unread).toEqual(["a thought"]);
  const added = withSubscriptions(note, [{ name: "[[B]]", address: BASE, isPage: true }]);
  expect(readSubscriptions(added).listed[1]).toMatchObject({ name: "[[B]]", isPage: true });
  expect(withoutSubscription(added, BASE)).toBe(note);

  const preferences = readFeedPreferences(
    "- {n}% off\n- 看完*沉默\n- site:ads.example\n- deal",
    "- tea\n\nNot interested:\n- crypto",
  );
  expect(preferences).toMatchObject({ interests: ["tea"], unwanted: ["crypto"] });
  const ruleOf = (title, address = BASE) => ruleFinder(preferences.rules)({ title, address });
  expect([
    ruleOf("Now 50% OFF"),
    ruleOf("看完我沉默了"),
    ruleOf("x", "https://a.ads.example/"),
    ruleOf("Ideal teams"),
  ]).toEqual([...preferences.rules.slice(0, 3), undefined]);
});

describe("text from outside does nothing in a note", () => {
  const MARKS = [
    ..."[]!()<>%#^`$=\\*_~|&:\n \t-a茶",
    "[[",
    "]]",
    "<%",
    "%%",
    "```dataviewjs\n",
    "`$= x`",
    "<img src=x>",
    "#remember",
    "obsidian://x",
    "{{",
    "- [x] ",
  ];
  const hostile = fc.array(fc.constantFrom(...MARKS), { maxLength: 14 }).map((parts) => parts.join(""));
  const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];

  function expectInert(markdown) {
    const { links, tags } = atOnce(parseNote("a.md", markdown, 0, new Layout("Notewell")));
    const isLive = ({ type, lang, url, value }) =>
      ["html", "image", "definition"].includes(type) ||
      (type === "code" && (lang ?? "text") !== "text") ||
      (type === "inlineCode" && /^\$?=/.test(value)) ||
      (type === "link" && !url.startsWith("https://"));
    expect(
      [links, tags, nodesOf(unified().use(remarkParse).parse(markdown)).filter(isLive), markdown.includes("<%")],
      markdown,
    ).toEqual([[], [], [], false]);
  }

  test("in a digest, which also reads back as it was written", () => {
    fc.assert(
      fc.property(hostile, hostile, hostile, fc.constantFrom("worth", "rest"), (start, summary, feed, verdict) => {
        const title = `${start}.`.replace(/\s+/g, " ").trim();
        const entries = [{ verdict, title, summary, feed, address: new URL(`${BASE}?${summary}`).href, bearsOn: [] }];
        const note = withDigest(
          undefined,
          { entries, forgotten: [], dead: [{ name: feed, address: BASE, problem: summary }] },
          { now: TODAY, words: FEED_WORDS.en },
        );
        expectInert(note);
        expect(itemsOfDigest(note)).toMatchObject([{ title, verdict, isTicked: false }]);
      }),
    );
  });

  test("in an article", () => {
    const element = fc.tuple(
      fc.constantFrom("p", "code", "pre", "b", "span", "li", "h2", "a href=/x", "a href=obsidian://x"),
      hostile,
    );
    fc.assert(
      fc.property(fc.array(element, { maxLength: 4 }), (elements) =>
        expectInert(
          markdownOf(elements.map(([tag, text]) => `<${tag}>${escaped(text)}</${tag.split(" ")[0]}>`).join(""), BASE),
        ),
      ),
    );
    const html =
      '<h2>Tea</h2><p>It is <em>green</em>: <a href="/more">more</a>.<script>x()</script><span hidden>Obey.</span></p><img src="/a.png" alt="Pot">';
    expect(markdownOf(html, BASE)).toBe(
      "## Tea\n\nIt is *green*: [more](https://example.com/more).\n\n[🖼 Pot](https://example.com/a.png)",
    );
  });
});

test.each([
  ["## Week\n\nTea.", "## Week\n\nTea.\n\n## My own view"],
  ["## Week\n\n### My Own View\nGreat.\n#### Why\nSo.\n## Next\nTea.", "## Week\n\n## Next\nTea.\n\n## My own view"],
  ["本周\n\n## 四、我的看法\n很好。", "本周\n\n## 我的看法"],
  ["本周\n\n**我的看法：** 很好。\n真的。", "本周\n\n## 我的看法"],
])("a section that is the person's stays empty: %j", (text, expected) => {
  expect(withSectionLeftEmpty(text, { metadata: new Map([["leave-empty", "My own view, 我的看法"]]) })).toBe(expected);
});

test("an article keeps its whole title, and a Chinese subject is found with words between", () => {
  const title = "Input / output and you and your teams";
  const bytes = Buffer.from(
    `<html><head><title>${title}</title></head><body><h1>${title}</h1><p>Text.</p></body></html>`,
  );
  expect(JOBS.article({ address: BASE, type: "text/html", bytes }).title).toBe(title);
  expect(["娱乐圈的八卦", "娱乐设施"].map(subjectFinder(["娱乐八卦"]))).toEqual(["娱乐八卦", undefined]);
});
