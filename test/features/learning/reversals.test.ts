import { expect, test } from "vitest";
import { learningVault } from "../../support/learning.js";

const on = (day, cwd = "/work/shop") => ({ start: new Date(2031, 3, day, 10), cwd });
const exchange = (done, said) => ["Get the release out.", { text: done }, said, { text: "Understood." }];
const memoriesOf = (vault) => vault.list("Notewell/Memory").map(vault.read).join("\n");

const TUESDAYS = exchange("I'll deploy it.", "No, we only deploy on Tuesdays.");
const THURSDAYS = exchange("I'll wait.", "We moved deploys to Thursdays.");

test.each([
  [TUESDAYS, THURSDAYS, "Tuesdays", "Thursdays"],
  [
    exchange("I'll send the previews to the client.", "No, previews always go to Maureen here."),
    exchange("Addressed to Maureen.", "She has retired, Tobias took over from her for good."),
    "Maureen",
    "Tobias",
  ],
  [exchange("我现在就发版。", "别，我们发版一律在周二。"), exchange("那我等等。", "发版改到周四了。"), "周二", "周四"],
])("a reversal replaces the old lesson, whichever is learned first (%#)", async (older, newer, was, is) => {
  const talks = [
    [older, on(1)],
    [newer, on(9)],
  ];
  for (const order of [talks, talks.toReversed()]) {
    const vault = await learningVault();
    for (const talk of order) await vault.talk(...talk);
    expect(memoriesOf(vault)).toContain(is);
    expect(memoriesOf(vault)).not.toContain(was);
  }
});

test("a change leaves alone another project's rule, and another rule on the same subject", async () => {
  const vault = await learningVault();
  await vault.talk(TUESDAYS, on(1, "/work/blog"));
  await vault.talk(["Remember that every deploy needs a signed tag and a green build."], on(2));
  await vault.talk(THURSDAYS, on(9));
  expect(vault.memory("blog")).toContain("Tuesdays");
  expect(vault.memory("shop")).toMatch(/signed tag[^]*Thursdays/);
});
