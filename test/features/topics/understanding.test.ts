import { expect, test } from "vitest";
import { mergeFile } from "../../../daemon/core/merge/merge-file.js";
import { understandingIn, withUnderstanding } from "../../../daemon/core/memory/understanding.js";
import { Layout } from "../../../daemon/core/vault/layout.js";
import { hookEvent } from "../../support/agents.js";
import { learningVault } from "../../support/learning.js";
import { calls, connected, says } from "../../support/model-server.js";
import { following } from "../../support/web.js";

// The thoughts, the article and the replies are model-written.

const INDEX = "Notewell/Topics/Kiln/Kiln.md";
const FIRST = "Stoneware matures at 1280 degrees in my kiln";
const CORRECTION = "Correction: stoneware matures at 1240 degrees, according to recalibrated thermocouple readings.";
const NEW_ARTICLE = "- New since this summary: [[Stoneware revisited]] [[Stoneware revisited|↗ outside]]\n";
const sentence = (text, entry, quote) => ({ text, evidence: [{ entry, quote }] });

/** A topic with one thought and a summary of it, and no model. */
async function summedUp() {
  const vault = await learningVault();
  const { paths } = await vault.capture({ text: FIRST, topic: "Kiln" });
  const evidence = [{ path: paths.find((path) => path !== INDEX), quote: FIRST }];
  await vault.propose({ kind: "understanding", path: INDEX, base: [], sentences: [{ text: `${FIRST}.`, evidence }] });
  return vault;
}

async function keepArticle(vault) {
  const body = `<html><head><title>Stoneware revisited</title></head><body><p>${"Clay is old. ".repeat(200)}</p><p>${CORRECTION}</p><p>${"Fire is hot. ".repeat(200)}</p></body></html>`;
  const web = await following(vault, []);
  web.routes["/a"] = (response) => response.writeHead(200, { "content-type": "text/html" }).end(body);
  return vault.capture({ text: `${web.url}/a`, topic: "kiln" });
}

test("a kept article is listed as new until the summary takes it in, and its words reach no hook", async () => {
  const vault = await summedUp();
  const prompt = "At how many degrees does stoneware mature in my kiln, revisited?";
  const hook = async () => (await hookEvent(vault, { hook_event_name: "UserPromptSubmit", prompt })).stdout;
  vault.clock.skipDays(2);
  await keepArticle(vault);

  expect(vault.read(INDEX)).toMatch(/> As of 2031-05-04\.\n> \^u-\w+\n\n- New since/);
  expect(vault.read(INDEX)).toContain(NEW_ARTICLE);
  expect((await vault["topic/list"]({})).topics).toMatchObject([
    { summarised: "2031-05-04", articles: 1, newNotes: ["Notewell/Topics/Kiln/Reading/Stoneware revisited.md"] },
  ]);
  expect(await hook()).toContain("1280");
  expect(await hook()).not.toContain("revisited");

  const server = await connected(vault);
  server.reply(
    { facts: [], opinions: [], topic: null, related: [] },
    {
      sentences: [
        sentence("One article says stoneware matures at 1240 degrees.", 2, "stoneware matures at 1240 degrees"),
        sentence("Stoneware matures in my kiln, by recalibrated thermocouple readings.", 1, FIRST),
      ],
    },
  );
  await vault.learn({});

  expect(server.requests[1].prompt).toContain(CORRECTION);
  expect(understandingIn(vault.read(INDEX)).sentences).toEqual([
    "One article says stoneware matures at 1240 degrees. [[Stoneware revisited|↗ outside]]",
    expect.stringMatching(/\|↗\]\] \[\[Stoneware revisited\|↗ outside\]\]$/),
    "As of 2031-05-06.",
  ]);
  expect(vault.read(INDEX)).not.toContain("New since");
  expect(await hook()).not.toMatch(/1240|thermocouple/);
});

test("a skill updates a topic by another spelling, and takes in only the notes that it read", async () => {
  const vault = await summedUp();
  const skill =
    "---\nname: sum\ndescription: Sums up.\nmetadata:\n  tools: list_topics, update_topic\n---\nSum it up.\n";
  vault.write("Notewell/Skills/sum/SKILL.md", skill);
  for (const text of ["Buy cones", "Mend the door"]) await vault.capture({ text, topic: "Kiln" });
  await vault.reindex();
  const server = await connected(vault);
  const evidence = [{ path: "2031-05-04 Stoneware matures at 1280 degrees in my", quote: FIRST }];
  server.reply(
    calls(["list_topics", {}], ["read_note", { path: "2031-05-04 Buy cones" }]),
    calls(["update_topic", { topic: "#KILN", sentences: [{ text: "Stoneware matures at 1280 degrees.", evidence }] }]),
    says("Done."),
  );

  await vault["skill/run"]({ name: "sum" });

  expect(JSON.stringify(server.requests[1])).toMatch(/new=\\+"2031-05-04 Buy cones; 2031-05-04 Mend the door/);
  expect(vault.read(INDEX)).toContain("> As of 2031-05-04 (sum).");
  expect((await vault["topic/list"]({})).topics).toMatchObject([
    { name: "Kiln", newNotes: ["Notewell/Topics/Kiln/2031-05-04 Mend the door.md"] },
  ]);
});

test("the list follows captures, moves and their undoing, in any order", async () => {
  const vault = await summedUp();
  const before = vault.read(INDEX);
  const first = await vault.capture({ text: "Buy cones", topic: "Kiln" });
  const second = await vault.capture({ text: "Mend the door", topic: "Kiln" });

  await vault.undo({ id: first.change });
  expect(vault.read(INDEX)).toMatch(
    /\^u-\w+\n\n- New since this summary: \[\[2031-05-04 Mend the door\]\]\n\n## Linked/,
  );
  const move = await vault["topic/move"]({ path: "2031-05-04 Mend the door", topic: "House" });
  expect(vault.read(INDEX)).toBe(before);
  await vault.undo({ id: move.change });
  expect(vault.read(INDEX)).toContain("- New since this summary: [[2031-05-04 Mend the door]]");
  await vault.undo({ id: second.change });
  expect(vault.read(INDEX)).toBe(before);
});

test("a summary with no date is dated by its commit, and a later note that nobody listed is added once", async () => {
  const vault = await summedUp();
  vault.write(INDEX, withUnderstanding(vault.read(INDEX), understandingIn(vault.read(INDEX)).sentences.slice(0, -1)));
  const article = '---\ndate: 2031-05-09\ntopic: "[[Kiln]]"\nnotewell: untrusted\n---\nHotter.\n';
  vault.write("Notewell/Topics/Kiln/Reading/Stoneware revisited.md", article);
  await vault.reindex();

  const { changes } = await vault["topic/refresh"]({});
  expect(vault.read(INDEX)).toContain(NEW_ARTICLE);

  await vault.undo({ id: changes[0].change });
  expect((await vault["topic/refresh"]({})).changes).toEqual([]);
  expect(vault.read(INDEX)).not.toContain("New since");

  vault.clock.skipDays(9);
  await vault.capture({ text: "Buy cones", topic: "Kiln" });
  await vault["topic/refresh"]({});
  vault.write(INDEX, vault.read(INDEX).replace(/- New since.*cones.*\n/, ""));
  await vault.reindex();
  expect((await vault["topic/refresh"]({})).changes).toEqual([]);
});

test.each([
  ["both add a note", ["Old.", []], ["Old.", ["a"]], ["Old.", ["b"]], ["Old.", ["a", "b"]]],
  ["one sums up while the other adds the first note", ["Old.", []], ["New.", []], ["Old.", ["b"]], ["New.", ["b"]]],
  [
    "one takes a note in while the other adds one",
    ["Old.", ["a"]],
    ["New.", []],
    ["Old.", ["a", "b"]],
    ["New.", ["b"]],
  ],
])("two devices merge cleanly when %s", (_, ...versions) => {
  const [base, one, other, wanted] = versions.map(([words, added]) => {
    const list = added.map((name) => `- New since this summary: [[${name}]]\n`).join("");
    const summary = withUnderstanding("# Kiln\n\n## Current understanding\n", [words, "As of 2031-05-04."]);
    return `${summary}${list && "\n"}${list}\nMy words.\n`;
  });
  const lines = (text) => text.split("\n").filter(Boolean).sort();

  for (const [theirs, ours] of [
    [one, other],
    [other, one],
  ]) {
    const files = { base: Buffer.from(base), theirs: Buffer.from(theirs), ours: Buffer.from(ours) };
    const { content, copy } = mergeFile(INDEX, files, new Layout("Notewell"));
    expect(copy).toBeUndefined();
    expect(lines(Buffer.from(content).toString())).toEqual(lines(wanted));
  }
});
