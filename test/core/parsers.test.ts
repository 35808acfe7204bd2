import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bookTitlesIn } from "../../daemon/core/capture/books.js";
import { readMarkdownChat } from "../../daemon/core/conversations/markdown-chat.js";
import { readArchived } from "../../daemon/core/conversations/read-archived.js";
import { writeTurns } from "../../daemon/core/conversations/write-turns.js";
import { addressKey } from "../../daemon/core/text/address.js";
import {
  readSubscriptions,
  withoutSubscription,
  withSubscriptionMended,
  withSubscriptions,
} from "../../daemon/features/feeds/subscriptions/subscriptions.js";
import { readFeedPreferences, ruleFinder } from "../../daemon/features/feeds/digest/preferences.js";
import { linkedFrom, withLinkedFrom } from "../../daemon/core/links/linked-from.js";
import { understandingIn, withUnderstanding } from "../../daemon/core/memory/understanding.js";
import { readCanvas } from "../../daemon/core/notes/canvas.js";
import { dateIn, localDate } from "../../daemon/core/notes/dates.js";
import { readProperties } from "../../daemon/core/notes/properties.js";
import { periodIn } from "../../daemon/core/recall/request/period.js";
import { queryTermsOf, termsOf } from "../../daemon/core/recall/terms.js";
import { itemsIn, withItemIn } from "../../daemon/core/skills/sections.js";
import { asCodeBlock, piecesOf, withoutCode } from "../../daemon/core/text/code-spans.js";
import { readExclusions } from "../../daemon/core/vault/exclusions.js";
import { decode } from "../../daemon/core/text/encodings.js";
import { messageFor, readTrailers } from "../../daemon/portable/git/trailers.js";
import {
  awkward,
  day,
  holds,
  joined,
  lineEnd,
  LINES,
  MARKS,
  note,
  wordLines,
  words,
  WORDS,
} from "../support/generators.js";

describe("dates", () => {
  test("any day is read in each usual form, amid other words", () => {
    holds(day, words, (date, around) => {
      const [year, month, dayOfMonth] = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
      const forms = [
        localDate(date),
        localDate(date).replaceAll("-", ""),
        `${year}/${month}/${dayOfMonth}`,
        `${year}年${month}月${dayOfMonth}日`,
        ...["en-US", "en-GB"].map((locale) => date.toLocaleDateString(locale, { dateStyle: "long" })),
      ];
      for (const form of forms) expect(dateIn(`${around} - ${form} ${around}`), form).toBe(localDate(date));
    });
  });

  test("a number or a word that only looks like a date is passed over", () => {
    holds(day, fc.constantFrom("Invoice 12345678", "Decision 3, 2024", "2 Marathons 2024"), (date, other) => {
      expect(dateIn(other)).toBeUndefined();
      for (const form of [localDate(date), date.toLocaleDateString("en-GB", { dateStyle: "medium" })]) {
        expect(dateIn(`${other} - ${form}`)).toBe(localDate(date));
      }
    });
  });

  test("on any day, days ago are counted back, and last week is the Monday to Sunday before", () => {
    holds(day, fc.integer({ min: 1, max: 400 }), (today, days) => {
      const back = (count) => localDate(new Date(today.getFullYear(), today.getMonth(), today.getDate() - count, 12));
      const sunday = today.getDay() || 7;
      for (const query of [`tea ${days} days ago`, `${days}天前的茶`]) {
        expect(periodIn(query, today).ranges).toEqual([[back(days), back(days)]]);
      }
      for (const query of ["tea last week", "上周的茶"]) {
        expect(periodIn(query, today).ranges).toEqual([[back(sunday + 6), back(sunday)]]);
      }
    });
  });
});

describe("text", () => {
  test("any text is decoded from UTF-8 and UTF-16", () => {
    holds(fc.string({ unit: "grapheme" }), (body) => {
      const text = `# A\n${body}`;
      const wide = Buffer.from(`\uFEFF${text}`, "utf16le");
      for (const bytes of [Buffer.from(text), Buffer.from(`\uFEFF${text}`), wide, Buffer.from(wide).swap16()]) {
        expect(decode(bytes)).toEqual({ text });
      }
    });
  });

  test("any bytes give text or a reason", () => {
    holds(fc.uint8Array(), (bytes) => {
      const { text, damage } = decode(bytes);
      expect(text ?? damage.en).toBeTypeOf("string");
    });
  });

  test("a text's own words find it, in any letter case and Unicode form", () => {
    holds(awkward, (text) => {
      const indexed = termsOf(text);
      for (const typed of [text.toUpperCase(), text.normalize("NFD")]) {
        expect(indexed).toEqual(expect.arrayContaining(queryTermsOf(typed).map(({ term }) => term)));
      }
    });
  });

  test("prose and code add up to the text, and nothing gets out of a code block", () => {
    holds(joined([...LINES, ...MARKS, "```", "~~~", "````js", "\n"], ""), (text) => {
      expect(piecesOf(text).pieces.reduce((whole, piece) => whole + piece.text, "")).toBe(text);
      expect(withoutCode(`${asCodeBlock(text, "md")}\nAfter`).trim()).toBe("After");
    });
  });

  test("a book's title is read from its marks", () => {
    holds(words, words, (title, around) => {
      expect(bookTitlesIn(`${around}《${title}》${around}`)).toEqual([title]);
      expect(bookTitlesIn(`${around} the book "On ${title}" ${around}`)).toEqual([`On ${title}`]);
    });
  });
});

describe("notes", () => {
  test("a quoted property is read as written, and any other block is read or named as broken", () => {
    holds(awkward, (value) => {
      expect(readProperties(["---", `Title: ${JSON.stringify(value)}`, "---"]).values.get("title")).toEqual([value]);
      const { lineCount, values, problem } = readProperties(["---", `title: ${value}`, "---"]);
      expect([lineCount, values.has("title")]).toEqual([3, problem === undefined]);
    });
  });

  test("a canvas gives each card's words, at the line that holds them", () => {
    holds(fc.uniqueArray(awkward), fc.nat(2), (texts, indent) => {
      const json = JSON.stringify({ nodes: texts.map((text) => ({ type: "text", text })) }, null, indent);
      const { cuts } = readCanvas(json);
      expect(cuts.map(({ text }) => text)).toEqual(texts);
      for (const { text, startLine } of cuts) expect(json.split("\n")[startLine - 1]).toContain(JSON.stringify(text));
    });
  });

  test('"Linked from" reads back, and leaves every byte as it was when emptied', () => {
    holds(note, fc.uniqueArray(words, { minLength: 1 }), (text, names) => {
      const links = names.map((name) => `[[${name}]]`).sort();
      const linked = withLinkedFrom(text, links, false);
      expect(linkedFrom(linked, false)).toEqual(links);
      expect(withLinkedFrom(linked, [], false)).toBe(text);
    });
  });

  test("a topic's understanding reads back, and takes none of the note's lines with it", () => {
    holds(note, fc.array(awkward, { minLength: 1 }), (text, sentences) => {
      const written = withUnderstanding(text, sentences);
      expect(understandingIn(written)).toMatchObject({ sentences, isUnedited: true });
      expect(wordLines(withUnderstanding(written, []))).toEqual(wordLines(text));
    });
  });

  test("what is put at the top of a note goes below its byte-order mark and its properties", () => {
    for (const top of ["\uFEFF", "---\ntags: [a]\n---"]) {
      expect(withUnderstanding(top, ["Tea."]).slice(0, top.length)).toBe(top);
    }
    expect(withUnderstanding("\uFEFF- Green\n", ["Tea."])).toMatch(/^\uFEFF> .*\n- Green\n$/s);
    expect(withLinkedFrom("\uFEFF## Linked from\n", ["[[a]]"], true)).toMatch(/^\uFEFF## Linked from/);
  });

  test("a pitfall added to any skill is its last, and every other line stays", () => {
    holds(note, fc.constantFrom("", "## Pitfalls\n- Old\n", "## Sources\n- One\n"), awkward, (start, end, item) => {
      const edited = withItemIn(start + end, "pitfalls", item);
      expect(itemsIn(edited, "pitfalls").at(-1)).toBe(item);
      const others = (text) =>
        wordLines(text).filter((line) => ![`- ${item}`, "## Pitfalls", "## 注意事项"].includes(line));
      expect(others(edited)).toEqual(others(start + end));
    });
  });

  test("an excluded folder's name is taken literally", () => {
    holds(awkward, (folder) => {
      const { excludes } = readExclusions(JSON.stringify({ userIgnoreFilters: [`${folder}/`] }));
      expect([`${folder}/a.md`, `${folder}s/a.md`, `b/${folder}/a.md`].map(excludes)).toEqual([true, false, false]);
    });
  });

  test("no summary or quote can pose as a commit's trailer", () => {
    holds(joined([...WORDS, "\n", "\r", "\n\n", "Notewell-Undoes: x", "\u2028"], ""), (text) => {
      const message = messageFor({
        id: "g1",
        summary: `Add ${text}`,
        actor: "user",
        device: "d",
        action: "learn",
        quote: text,
      });
      const { quote = "", ...others } = readTrailers(message.split(/[\r\n]/));
      expect(others).toEqual({ id: "g1", actor: "user", device: "d", action: "learn" });
      expect(quote.replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
    });
  });
});

describe("conversations", () => {
  const roleAt = (at) => (at % 2 === 0 ? "user" : "assistant");

  test("a chat is read under each way of naming its speakers", () => {
    const labels = fc.constantFrom(["User: ", "Claude: "], ["**You:** ", "**AI:** "], ["## 用户\n", "## 助手\n"]);
    const said = fc.tuple(awkward, fc.constantFrom("", "\n\nMore.", "\n```\nUser: quoted\n## 用户\n```"));
    holds(labels, fc.array(said, { minLength: 2 }), lineEnd, (names, parts, end) => {
      const messages = parts.map((part, at) => ({ role: roleAt(at), text: part.join("") }));
      const chat = messages.map(({ text }, at) => names[at % 2] + text).join("\n\n");
      expect(readMarkdownChat(chat.replaceAll("\n", end)).messages).toEqual(messages);
    });
  });

  test("a chat's heading is kept when a property gives another title", () => {
    const chat = "# Glazes\n\nUser: Why?\n\nClaude: Heat.";
    expect(readMarkdownChat(chat)).toMatchObject({ title: "Glazes", preface: "" });
    expect(readMarkdownChat(`---\ntitle: Kiln\n---\n${chat}`)).toMatchObject({ title: "Kiln", preface: "# Glazes" });
  });

  test.each(["false", "False", "FALSE"])("learn: %s keeps a conversation from being learned from", (value) => {
    expect(readArchived("a.md", `---\nlearn: ${value}\n---\n`).isOffRecord).toBe(true);
  });

  test("archived turns read back, whatever they say", () => {
    const text = joined([...WORDS, "[[x]]", "#tag", "<b>", "## You", "^t-1", "> ", "\\", "\n", " "], "", 8);
    holds(fc.array(text), (texts) => {
      const turns = texts.map((each, at) => ({ id: `t-${at}`, role: roleAt(at >> 1), text: `A${each}z` }));
      const written = writeTurns(turns.map((turn) => ({ ...turn, tools: [] })));
      expect(readArchived("a.md", written).turns).toMatchObject(turns);
    });
  });
});

describe("feeds", () => {
  const address = joined(["a", "/", "(b)", "%20", "_c_", "~", "*"], "").map((path) => `https://example.com/x${path}`);

  test("a subscription added to any note reads back, and takes none of its lines when removed", () => {
    holds(note, awkward, address, fc.boolean(), (text, name, url, isPage) => {
      const added = withSubscriptions(text, [{ name, address: url, isPage }]);
      const { listed } = readSubscriptions(added);
      expect(listed).toMatchObject([{ name: name.replace(/ +/g, " "), isPage }]);
      expect(addressKey(listed[0].address)).toBe(addressKey(url));
      expect(wordLines(withoutSubscription(added, url))).toEqual(wordLines(text));
    });
  });

  test("mending leaves a line alone if its address is written in pieces", () => {
    const text = "- https://example.com/~~old~~feed\n";
    expect(withSubscriptionMended(text, { address: "https://www.example.com/feed", isPage: false })).toBe(text);
  });

  test("feeds added together stand where they would if added one by one", () => {
    const groups = fc.array(fc.constantFrom(undefined, "Papers", "陶窑", "Part"), { maxLength: 6 });
    holds(note, groups, groups, (text, old, fresh) => {
      const feeds = [...old, ...fresh].map((group, at) => ({
        name: `F${at}`,
        address: `https://example.com/${at}`,
        group,
      }));
      const oneByOne = (start, some) => some.reduce((whole, feed) => withSubscriptions(whole, [feed]), start);
      const [before, added] = [oneByOne(text, feeds.slice(0, old.length)), feeds.slice(old.length)];
      expect(withSubscriptions(before, added)).toBe(oneByOne(before, added));
    });
  });

  test("an address has one key, however it was passed on, and another page has another", () => {
    holds(address, (url) => {
      const forms = [url.replace("https://", "http://www."), `${url}?utm_source=a`, `${url}#part`];
      expect(forms.map(addressKey)).toEqual(forms.map(() => addressKey(url)));
      expect(addressKey(`${url}?id=2`)).not.toBe(addressKey(url));
    });
  });

  test("interests are read under any bullet, on their side of the line", () => {
    const bullet = fc.constantFrom("- ", "* ", "1. ", "- [ ] ", "  - ");
    const divider = fc.constantFrom("## Not interested", "不感兴趣：");
    holds(fc.array(words), fc.array(words), bullet, divider, (interests, unwanted, mark, label) => {
      const lines = [...interests.map((each) => mark + each), label, ...unwanted.map((each) => mark + each)];
      expect(readFeedPreferences("", lines.join("\n"))).toEqual({ rules: [], interests, unwanted });
    });
  });

  test("any title, made a rule, catches itself and not another", () => {
    holds(awkward, (title) => {
      const ruleFor = (shown) => ruleFinder([title])({ title: shown, address: "https://example.com/" });
      expect([ruleFor(title.replaceAll("*", " ")), ruleFor("Other news")]).toEqual([title, undefined]);
    });
  });
});
