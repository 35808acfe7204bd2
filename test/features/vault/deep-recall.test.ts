import { expect, test } from "vitest";
import { connected, raw, says } from "../../support/model-server.js";
import { notewell, notewellJson } from "../../support/program.js";
import { notesIn, vaultWith } from "../../support/vault.js";

// These notes and drafts are model-written.

const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
const NOTES = {
  "Teams.md": "Small teams decide faster, because fewer people must agree before the work starts.\n",
  "Doubts.md": "Small teams decide badly when nobody in the room has seen the problem before.\n",
  "Lunch.md": "The small teams decide on lunch by tossing a coin, and it is usually noodles.\n",
  "Pizza.md": "At the bookshop, a crew had to be fed by two pizzas, and it shipped every week.\n",
  "Memos.md": "Written memos expose weak reasoning that slides would hide from the readers.\n",
  "Sleep.md": "Sleeping on reversible choices wastes a night that the project cannot spare.\n",
};
const DRAFT = `# How we decide

- Small teams decide faster than large committees do.
- Written memos expose weak reasoning early on.
- Reversible choices are not worth sleeping on at all.
`;
const DIARY =
  "Doctor Quillon thinks that small teams decide faster in hospitals. She doubled my marmosetine on the spot.";
const WITH_JOURNAL = {
  ...NOTES,
  ".notewell/config.yaml": "privateFolders: [Journal]\n",
  "Journal/Zebrafinch.md": `${DIARY}\n`,
};
const NO_REWORDING = { points: [] };

/** Judges the passages that the model was shown, by their notes, in this order. */
const judging = (stances) => (body) => ({
  passages: Object.entries(stances).flatMap(([path, stance]) => {
    const [, passage, point] =
      new RegExp(`number="(\\d+)" point="(\\d+)" note="${path}"`).exec(body.messages[0].content) ?? [];
    return passage ? { passage: Number(passage), point: Number(point), stance, text: "The model's own words." } : [];
  }),
});
const placesOf = ({ results }) => results.map(({ path, point, stance }) => [path, point, stance]);
const sentTo = (model) => JSON.stringify(model.requests.map(({ system, messages }) => [system, messages]));

async function withModel(files = NOTES, options = {}) {
  const vault = notesIn(files);
  return { vault, model: await connected(vault, options) };
}

test("plain recall sends nothing to a connected model", async () => {
  const { vault, model } = await withModel();

  expect(await vault.paths("small teams", { deep: false })).toContain("Teams.md");
  expect(await vault.paths(DRAFT, { draft: true })).toContain("Memos.md");

  expect(model.requests).toEqual([]);
});

test("rewordings find more, useless passages go, and the rest keep the note's own words", async () => {
  const { vault, model } = await withModel();
  model.reply(
    { points: [{ point: 1, searches: ["a crew fed by two pizzas"] }] },
    judging({ "Pizza.md": "example", "Doubts.md": "opposing", "Lunch.md": "useless", "Teams.md": "supporting" }),
  );

  const reply = await vault.recall({ query: "small teams decide", deep: true });

  expect(await vault.paths("small teams decide")).not.toContain("Pizza.md");
  expect(placesOf(reply)).toEqual([
    ["Pizza.md", undefined, "example"],
    ["Doubts.md", undefined, "opposing"],
    ["Teams.md", undefined, "supporting"],
  ]);
  for (const { path, text, startLine } of reply.results) expect([text, startLine]).toEqual([NOTES[path].trim(), 1]);
  expect(reply.notices).toContain('Also searched for: "a crew fed by two pizzas".');
});

test("the points take turns on the page, and one with nothing useful says so", async () => {
  const { vault, model } = await withModel();
  const stances = { "Teams.md": "supporting", "Doubts.md": "opposing", "Memos.md": "example", "Sleep.md": "useless" };
  model.reply(NO_REWORDING, judging(stances));
  const plain = await vault.recall({ query: DRAFT, draft: true });

  const reply = await vault.recall({ query: DRAFT, draft: true, deep: true, limit: 2 });

  expect(placesOf(reply)).toEqual([
    ["Teams.md", 0, "supporting"],
    ["Memos.md", 1, "example"],
  ]);
  expect(plain.points[2].match).not.toBe("none");
  expect(reply.points).toEqual(plain.points.map((point, at) => ({ ...point, match: at < 2 ? "clear" : "none" })));
});

test("the rewordings keep to the filters, and do not find the draft itself", async () => {
  const { vault, model } = await withModel({ ...NOTES, "Post.md": DRAFT });
  model.reply({ points: [{ point: 1, searches: ["large committees", "two pizzas"] }] }, { passages: [] });

  const reply = await vault.recall({ query: DRAFT, draft: true, deep: true, exclude: ["Pizza.md"] });

  expect(model.requests[1].prompt).toContain("Teams.md");
  expect(model.requests[1].prompt).not.toMatch(/Post\.md|Pizza\.md/);
  expect(reply).toMatchObject({ results: [], match: "none" });
  expect(reply.notices).toContainEqual(expect.stringContaining("found none of use"));
});

test.each([
  "small teams tag:work",
  'small teams path:"Books"',
  "small teams -noodles",
  "small teams in my book notes",
  "我的读书笔记里的 small teams",
])("the rewordings keep to the filter in: %s", async (query) => {
  const { vault, model } = await withModel({
    "Books/Pizza.md": `${NOTES["Pizza.md"]}\n#work\n`,
    "Dinner.md": "The crew ate two pizzas and a bowl of noodles after the launch had gone well.\n",
  });
  model.reply(
    { searches: ['"crew with two pizzas"'] },
    judging({ "Books/Pizza.md": "example", "Dinner.md": "example" }),
  );

  expect(await vault.paths(query, { deep: true })).toEqual(["Books/Pizza.md"]);
});

test("loosely written replies are understood, and a number that names no passage is ignored", async () => {
  const { vault, model } = await withModel({ "Teams.md": NOTES["Teams.md"], "Pizza.md": NOTES["Pizza.md"] });
  model.reply(
    says('```json\n["two pizzas"]\n```'),
    says('Here: {"results": [{"id": "9", "stance": "example"}, {"id": "2", "point": 7, "verdict": "Supports"},]}'),
  );

  expect(placesOf(await vault.recall({ query: "small teams", deep: true }))).toEqual([
    ["Pizza.md", undefined, "supporting"],
  ]);
});

test.each([
  ["no model is connected", undefined, []],
  ["key", {}, [raw({ status: 401, error: "no" })]],
  ["not the JSON", {}, [NO_REWORDING, { passages: [{ passage: 99, stance: "example" }] }, says("They are all good.")]],
  ["daily cap", { dailyCap: 0.0001 }, []],
])("the plain results come with the cause: %s", async (cause, options, replies) => {
  const vault = notesIn(NOTES);
  if (options) (await connected(vault, options)).reply(...replies);
  const plain = await vault.recall({ query: DRAFT, draft: true });

  expect(await vault.recall({ query: DRAFT, draft: true, deep: true })).toEqual({
    ...plain,
    notices: [expect.stringMatching(`^These are the plain results.*${cause}`), ...plain.notices],
  });
});

test("a private passage is not sent, and stays in the list with no mark", async () => {
  const { vault, model } = await withModel(WITH_JOURNAL);
  model.reply({ points: [{ point: 1, searches: ["hospitals"] }] }, judging({ "Teams.md": "supporting" }));

  const reply = await vault.recall({ query: "small teams decide", deep: true });

  expect(sentTo(model)).not.toMatch(/zebrafinch|quillon/i);
  expect(placesOf(reply).sort()).toEqual([
    ["Journal/Zebrafinch.md", undefined, undefined],
    ["Teams.md", undefined, "supporting"],
  ]);
  expect(reply.notices).toContainEqual(expect.stringContaining("not judged: 1 passage"));
});

test.each([
  ["its path, with words that are not saved yet", { query: DRAFT, draft: true, exclude: ["Journal/Zebrafinch.md"] }],
  ["its text alone", { query: DIARY, draft: true }],
  ["its text, a little changed", { query: `${DIARY.replace("spot", "day")} Odd.` }],
  ["one of its sentences", { query: "She doubled my marmosetine on the spot." }],
])("nothing is sent for a private draft that is known by %s", async (_, request) => {
  const { vault, model } = await withModel(WITH_JOURNAL);

  const reply = await vault.recall({ ...request, deep: true });

  expect(model.requests).toEqual([]);
  expect(reply.results).toEqual((await vault.recall(request)).results);
  expect(reply.notices[0]).toContain("Journal/Zebrafinch.md, which is private");
});

test("a draft is sent without its private links, private sentences, secrets, comments and properties", async () => {
  const { vault, model } = await withModel(WITH_JOURNAL);
  model.reply(NO_REWORDING, judging({ "Teams.md": "supporting" }));
  const query =
    `---\nclient: Ocelot\n---\n${DRAFT}- Meetings run long, as on [[Zebrafinch|the larkspur day]] last winter.
- Experts rarely hesitate over routine cases. She doubled my marmosetine on the spot.
- Shared keys such as ${TOKEN} slow everyone down. %% ask Wombat %%\n`.replaceAll("\n", "\r\n");

  const reply = await vault.recall({ query, draft: true, deep: true, exclude: ["Journal"] });

  expect(sentTo(model)).toMatch(/Meetings run long.*Experts rarely hesitate.*Shared keys/);
  expect(sentTo(model)).not.toMatch(/zebrafinch|larkspur|marmosetine|ghp_|wombat|ocelot/i);
  expect(placesOf(reply)).toEqual([["Teams.md", 0, "supporting"]]);
});

test("the command shows each stance, and sends no file of a private folder", async () => {
  const unindexed = ["Journal/post.txt", "Journal/post", "Journal/.drafts/post.md"];
  const vault = await vaultWith({ ...WITH_JOURNAL, ...Object.fromEntries(unindexed.map((path) => [path, DRAFT])) });
  const model = await connected(vault);

  for (const path of unindexed) {
    expect((await notewellJson(vault, ["recall", "--deep", "--draft", path])).notices[0]).toContain("is private");
  }
  expect(model.requests).toEqual([]);
  model.reply(NO_REWORDING, judging({ "Doubts.md": "opposing" }));
  expect((await notewell(vault, ["recall", "--deep", "small teams"])).stdout).toMatch(/Doubts .*opposing/);
});
