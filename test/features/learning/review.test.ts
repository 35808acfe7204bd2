import { expect, test } from "vitest";
import { learningVault } from "../../support/learning.js";

const SHOP = { name: "shop", keys: ["example.com/acme/shop"] };
const BLOG = { name: "blog", keys: ["example.com/acme/blog"] };
const [QUEUE, LOGS, FONTS] = [
  "The mail queue runs on Redis.",
  "Old logs sit in the cold bucket.",
  "字体文件放在静态目录里。",
];
const REVIEW = "Notewell/Review";

/** Proposes sentences that stand in one of the user's notes, as a rule that is not sure of them would. */
async function vaultThatDoubts(...others) {
  const vault = await learningVault({ "Said.md": [QUEUE, LOGS, FONTS, ...others].join("\n\n") });
  const doubt = (text, more = {}) =>
    vault.propose({
      kind: "memory",
      type: "fact",
      by: "rule",
      text,
      project: SHOP,
      isDoubtful: true,
      evidence: [{ path: "Said.md", quote: text }],
      ...more,
    });
  const waiting = async () => (await vault.review({})).proposals;
  return { ...vault, doubt, waiting, accept: ({ change }) => vault["review/accept"]({ id: change }) };
}

test("proposals are listed by project, each memory as its sentence, and namesakes stay apart", async () => {
  const vault = await vaultThatDoubts();
  await vault.doubt(QUEUE);
  await vault.doubt(QUEUE, { project: BLOG });
  await vault.doubt(FONTS, { project: { name: "shop", keys: ["example.com/other/shop"] } });
  await vault.doubt(LOGS);

  expect((await vault.waiting()).map(({ project, memory }) => [project, memory.text]).sort()).toEqual([
    ["blog", QUEUE],
    ["shop (example.com/acme/shop)", LOGS],
    ["shop (example.com/acme/shop)", QUEUE],
    ["shop (example.com/other/shop)", FONTS],
  ]);
  const groups = (await vault.waiting()).map(({ group }) => group);
  expect(groups).toEqual(groups.toSorted());
  for (const path of vault.list(REVIEW)) {
    expect(vault.read(path)).not.toContain("+++");
    // The first release reads this field, and knows nothing of projects.
    expect(vault.read(path)).not.toContain('"proposal":');
  }
});

test("a project's proposals can be accepted in any order, whatever was said to the same lesson elsewhere", async () => {
  const vault = await vaultThatDoubts();
  const [first, second, third] = [await vault.doubt(QUEUE), await vault.doubt(LOGS), await vault.doubt(FONTS)];
  await vault["review/reject"]({ id: (await vault.doubt(QUEUE, { project: BLOG })).change });

  for (const each of [third, first, second]) await vault.accept(each);

  for (const text of [QUEUE, LOGS, FONTS]) expect(vault.memory("shop")).toContain(text);
  expect(vault.list(REVIEW)).toEqual([]);
});

test("of two proposals that replace one memory, the second replaces the first", async () => {
  const [kafka, nats] = ["The mail queue runs on Kafka.", "The mail queue runs on NATS."];
  const vault = await vaultThatDoubts(kafka, nats);
  const { change } = await vault.doubt(QUEUE, { isDoubtful: false });
  const replaces = { id: `m-${change}`, text: QUEUE };
  const [first, second] = [await vault.doubt(kafka, { replaces }), await vault.doubt(nats, { replaces })];

  await vault.accept(first);
  expect((await vault.waiting())[0].memory).toEqual({ text: nats, replaces: kafka });
  await vault.accept(second);

  expect(vault.memory("shop").match(/runs on \w+/g)).toEqual(["runs on NATS"]);
});

test("a lesson said twice waits once, and stops waiting when it is said for sure", async () => {
  const vault = await vaultThatDoubts();
  await vault.doubt(QUEUE);
  expect(await vault.doubt(QUEUE)).toBeUndefined();
  expect(vault.list(REVIEW)).toHaveLength(1);

  expect(await vault.doubt(QUEUE, { isDoubtful: false })).toMatchObject({ state: "committed" });
  expect(vault.list(REVIEW)).toEqual([]);
});

test.each(["accept", "reject"])(
  "a lesson that two devices proposed is listed once, and one %s settles it",
  async (verb) => {
    const vault = await vaultThatDoubts();
    vault.git("branch", "other");
    await vault.doubt(QUEUE);
    const proposed = vault.git("rev-parse", "HEAD");
    vault.git("reset", "--hard", "other");
    await vault.doubt(QUEUE);
    vault.git("cherry-pick", proposed);
    expect(vault.list(REVIEW)).toHaveLength(2);

    const listed = await vault.waiting();
    expect(listed).toHaveLength(1);
    await vault[`review/${verb}`]({ id: listed[0].id });
    expect(vault.list(REVIEW)).toEqual([]);
  },
);

test("what goes unanswered lapses in one commit and may be proposed again, unlike what was rejected", async () => {
  const vault = await vaultThatDoubts();
  for (const text of [QUEUE, LOGS]) await vault.doubt(text);
  await vault["review/reject"]({ id: (await vault.doubt(FONTS)).change });
  expect((await vault.waiting())[0].lapses).toBe("2031-06-03");
  vault.clock.skipDays(29);
  await vault.curate({});
  expect(vault.list(REVIEW)).toHaveLength(2);

  vault.clock.skipDays(1);
  expect((await vault.learn({})).notices).toEqual([expect.stringContaining("2 proposals had no answer")]);

  expect(vault.subjects()[0]).toBe("Let 2 unanswered proposals lapse");
  expect(vault.list(REVIEW)).toEqual([]);
  expect(await vault.doubt(QUEUE)).toMatchObject({ state: "review" });
  expect(await vault.doubt(FONTS)).toMatchObject({ state: "refused" });
});

test("a note that was edited, a memory that was asked for and a lapse that was undone all go on waiting", async () => {
  const vault = await vaultThatDoubts();
  vault.configure("reviewEverything: true");
  await vault.doubt(QUEUE);
  await vault.doubt(LOGS);
  await vault.doubt(FONTS, { isDoubtful: false });
  const noteOf = (words) => vault.list(REVIEW).find((path) => path.includes(words));
  vault.write(noteOf("queue"), `${vault.read(noteOf("queue"))}\nAsk Mei about this.\n`);
  vault.write(noteOf("logs"), `\uFEFF${vault.read(noteOf("logs")).replaceAll("\n", "\r\n")}`);
  vault.clock.skipDays(60);

  await vault.curate({});
  expect((await vault.waiting()).map(({ memory }) => memory.text).sort()).toEqual([QUEUE, FONTS]);

  await vault.undo({ id: (await vault.log({})).changes[0].id });
  await vault.curate({});
  expect((await vault.waiting()).map(({ lapses }) => lapses)).toEqual([undefined, undefined, undefined]);
});

test("only the runner lets proposals lapse", async () => {
  const vault = await vaultThatDoubts();
  await vault.doubt(QUEUE);
  vault.configure("runner: abcdef12");
  vault.clock.skipDays(60);
  await vault.curate({});
  expect(vault.list(REVIEW)).toHaveLength(1);
});
