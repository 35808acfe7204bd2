import fc from "fast-check";
import { expect, test } from "vitest";
import { retryTime } from "../../../../daemon/features/feeds/web/fetch.js";
import { readFeed, readOpml } from "../../../../daemon/features/feeds/parse/parse-feed.js";
import { readPage } from "../../../../daemon/features/feeds/parse/parse-page.js";
import { parserThread } from "../../../../daemon/features/feeds/node/parser-thread.js";
import { Parser } from "../../../../daemon/features/feeds/parser.js";
import { timeOf } from "../../../../daemon/core/json-fields.js";
import { withoutInjected } from "../../../../daemon/features/learning/node/transcripts/injected.js";
import { awkward, holds, holdsBriefly, words } from "../../../support/generators.js";
import { outside } from "../../../support/learning.js";
import { folderWith } from "../../../support/vault.js";

test("what an agent or Notewell put into a message goes, and the user's words stay", () => {
  const additions = fc.constantFrom(
    ["claude-code", "system-reminder"],
    ["claude-code", "ide_selection"],
    ["codex", "environment_context"],
    ["openclaw", "relevant-memories"],
    ["hermes", "memory-context"],
    ["chatgpt", "notewell-context"],
  );
  holds(additions, awkward, awkward, ([source, tag], said, added) => {
    const block = `<${tag}>\n${added}\n</${tag}>`;
    expect(withoutInjected(source, "user", `${block}\n${said}\n${block}`)).toBe(said);
  });
});

test("a time is the same in seconds, milliseconds and ISO text", () => {
  holds(fc.integer({ min: 1e9, max: 4e9 }), (seconds) => {
    const time = 1000 * seconds;
    expect([seconds, time, new Date(time).toISOString()].map(timeOf)).toEqual([time, time, time]);
  });
});

test("a feed, a page and an OPML file each give their entries, in order", () => {
  const site = "https://example.com/";
  holdsBriefly(fc.array(words, { minLength: 1, maxLength: 3 }), (titles) => {
    const entries = titles.map((title, at) => ({ title: `On ${title}`, address: `${site}${at}` }));
    const listed = (write) => entries.map(({ title, address }) => write(title, address)).join("\n");
    const items = listed((title, address) => `<item><title>${title}</title><link>${address}</link></item>`);
    const cards = listed((title, address) => `<article><h2><a href="${address}">${title}</a></h2></article>`);
    const outlines = listed((title, address) => `<outline text="${title}" xmlUrl="${address}"/>`);

    expect(readFeed(`<rss version="2.0"><channel>${items}</channel></rss>`, site).items).toMatchObject(entries);
    expect(readPage(`<nav><a href="/about">All about this site of mine</a></nav>${cards}`, site).items).toMatchObject(
      entries,
    );
    expect(readOpml(`<opml><body>${outlines}</body></opml>`)).toMatchObject(
      entries.map(({ title, address }) => ({ name: title, address })),
    );
  });
});

test("a stop in the middle of parsing is not blamed on the page", async () => {
  const stopping = new AbortController();
  const program = outside(folderWith(), "silent.cjs", "setInterval(() => {}, 1000);");
  const parsing = new Parser(() => parserThread(program), stopping.signal).run("opml", new Uint8Array());
  setImmediate(() => stopping.abort(new Error("Stopping.")));

  await expect(parsing).rejects.toThrow("Stopping.");
});

test("Retry-After is the same in seconds and as a date, is a month at most, and is never in the past", () => {
  const now = new Date(Date.UTC(2031, 4, 4));
  const after = (seconds) => now.getTime() + 1000 * seconds;
  const check = (seconds) => {
    const wanted = seconds > 0 ? after(Math.min(seconds, 30 * 86_400)) : undefined;
    const headers = [String(seconds), new Date(after(seconds)).toUTCString(), new Date(after(-seconds)).toUTCString()];
    expect([...headers, "soon", null].map((header) => retryTime(header, now))).toEqual([
      wanted,
      wanted,
      undefined,
      undefined,
      undefined,
    ]);
  };
  fc.assert(fc.property(fc.nat(60 * 86_400), check));
});
