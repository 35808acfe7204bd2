import widthOf from "fast-string-width";
import { describe, expect, test } from "vitest";
import { formatComparison } from "../../../daemon/features/skills/cli/comparison.js";
import { HAND_WRITTEN, learningVault } from "../../support/learning.js";
import { calls, connected, raw, says } from "../../support/model-server.js";

const BREW = "Notewell/Skills/brew/SKILL.md";
const name = "brew";
const loadsBrew = { text: "Reading the skill.", tool: "cat ~/.claude/skills/brew/SKILL.md", result: "Brew" };

/** Version 1 says 80 degrees, and version 2 says 95. */
async function twoVersions(files = {}) {
  const vault = await learningVault({ [BREW]: HAND_WRITTEN, ...files });
  vault.write(BREW, HAND_WRITTEN.replace("80", "95"));
  await vault.commitEdits();
  return { ...vault, versions: async () => (await vault["skill/history"]({ name })).versions };
}

describe("a skill's history", () => {
  test("gives uses by agent and device, and links conversations that the tracked log never names", async () => {
    const vault = await twoVersions();
    vault.configure("conversationsInGit: false");
    const [path] = (await vault.talk(["Make the anniversary sencha", loadsBrew, "No, that's wrong"])).conversations;
    await vault["skill/run"]({ name });
    const { version } = await vault.skillNamed(name);
    const released = { type: "use", at: "2031-05-02T10:00:00.000Z", skill: name, version };
    vault.write(".notewell/devices/laptop/skill-uses.jsonl", `${JSON.stringify(released)}\n`);

    const { uses, usedBy } = (await vault.versions())[1];

    expect(uses).toBe(3);
    expect(usedBy).toMatchObject([
      { agent: "notewell", isThisDevice: true, uses: 1, conversations: [] },
      { device: "laptop", isThisDevice: false, uses: 1, conversations: [] },
      { agent: "claude-code", device: vault.device.id, failed: 1, conversations: [{ path, outcome: "failed" }] },
    ]);
    expect(vault.read(path)).toContain(`^${usedBy[2].conversations[0].turn}`);
    expect(vault.everCommitted()).not.toContain("anniversary");
  });

  test("links a load through Notewell's own tool to its conversation, and counts it once", async () => {
    const vault = await twoVersions();
    await vault["agent/tool"]({ agent: "codex", tool: "view_skill", input: { name } });
    const path = "Notewell/Conversations/2031-05-04 0929 Tea.md";
    const turn = "## Assistant · 2031-05-04 09:29\n\n> - ⚙ mcp__notewell__view_skill `brew`\n\n^t-abc\n";
    vault.write(path, `---\nsource: codex\nconversation: one\n---\n${turn}`);

    expect((await vault.versions())[1].usedBy).toMatchObject([
      { agent: "codex", uses: 1, conversations: [{ path, turn: "t-abc" }] },
    ]);
  });

  test("does not blame a version for a conversation from before it was written", async () => {
    const vault = await twoVersions();
    await vault["skill/revert"]({ name });
    vault.clock.skipDays(10);
    await vault["skill/feedback"]({ name, comment: "Warm the pot first." });
    await vault["review/accept"]({ id: (await vault.review({})).proposals[0].id });
    await vault.talk(["Brew sencha", loadsBrew, "No, that's wrong"], { start: new Date(2031, 4, 6) });

    expect((await vault.versions()).map(({ failed }) => failed)).toEqual([0, 0, 1, 0]);
  });

  test("keeps a comment without counting it as a use, or letting it hide the run before it", async () => {
    const vault = await twoVersions();
    await vault["skill/feedback"]({ name, comment: "Warm the pot first." });
    await vault["skill/run"]({ name });
    await vault["skill/feedback"]({ name, outcome: "worked" });
    await vault["skill/feedback"]({ name, comment: "Use soft water." });
    await vault["skill/feedback"]({ name, outcome: "worked" });

    const comments = ["Warm the pot first.", "Use soft water."];
    expect((await vault.versions())[1]).toMatchObject({ uses: 1, worked: 1, comments });
    expect(await vault["skill/show"]({ name })).toMatchObject({ uses: 1 });
  });

  test("counts a run of an older version for that version, even if the current one has its wording", async () => {
    const vault = await twoVersions();
    expect((await vault["skill/run"]({ name, at: 1 })).text).toContain("80 degrees");
    await vault["skill/revert"]({ name });
    vault.clock.skipDays(1);
    await vault["skill/run"]({ name, at: 1 });
    await vault["skill/feedback"]({ name, outcome: "failed" });

    expect((await vault.versions()).map(({ uses, failed }) => [uses, failed])).toEqual([
      [2, 1],
      [0, 0],
      [0, 0],
    ]);
    await expect(vault["skill/run"]({ name, at: 9 })).rejects.toThrow(/no version 9/);
  });
});

describe("comparing two versions", () => {
  test("replays a run's and a conversation's requests on both, and writes nothing", async () => {
    const vault = await twoVersions({ "tea.md": "Sencha turns bitter in boiling water.\n" });
    const asked = ["Brew sencha for four guests", { text: "Shall I?" }, "Yes", loadsBrew];
    const [path] = (await vault.talk(asked)).conversations;
    await vault["skill/run"]({ name, text: "One cup of gyokuro" });
    const model = await connected(vault);
    const evidence = [{ path: "tea.md", quote: "Sencha turns bitter in boiling water." }];
    model.reply(calls(["propose_note", { title: "Cup", text: "Sencha turns bitter in boiling water.", evidence }]));
    model.reply(says("Cool."), says("Hot."), says("Cool pot."), says("Hot p", "max_tokens"));
    const written = async () => [vault.git("rev-parse", "HEAD"), vault.git("status", "-s"), await vault.versions()];
    const before = await written();

    const { comparisons } = await vault["skill/compare"]({ name });

    expect(comparisons).toMatchObject([
      {
        request: "One cup of gyokuro",
        source: "run",
        answers: [
          { version: 1, text: "Cool.", proposed: [{ title: "Cup" }] },
          { version: 2, text: "Hot." },
        ],
      },
      { request: "Brew sencha for four guests\n\nYes", path, answers: [{ text: "Cool pot." }, { state: "failed" }] },
    ]);
    expect(model.requests.map(({ prompt }) => /(\d+) degrees/.exec(prompt)[1])).toEqual(["80", "80", "95", "80", "95"]);
    expect(await written()).toEqual(before);
    expect(vault.everCommitted()).not.toContain("gyokuro");
  });

  test("sends nothing that has become private, and then asks for a request", async () => {
    const vault = await twoVersions({ "Diary/day.md": "The hospital called.\n" });
    await vault.talk(["Brew something for the hospital visit", loadsBrew]);
    await vault["skill/run"]({ name, path: "Diary/day.md", text: "For the hospital" });
    vault.configure("privateFolders: [Diary, Notewell/Conversations]");
    const model = await connected(vault);

    await expect(vault["skill/compare"]({ name })).rejects.toThrow(/--request/);
    expect(model.requests).toEqual([]);

    model.reply(says("Cool."), says("Hot."), raw({ status: 401, error: "no" }));
    const { comparisons, notices } = await vault["skill/compare"]({ name, requests: ["See [[Diary/day]]", "Again"] });
    expect([comparisons.length, notices]).toEqual([1, [expect.stringMatching(/were not compared/)]]);
    expect(model.requests[0].prompt).toContain("See (a private note)");

    vault.configure("privateFolders: [Notewell/Skills/brew]");
    await expect(vault["skill/compare"]({ name, requests: ["Tea"] })).rejects.toThrow(/is private/);
  });

  test("says that it needs a model", async () => {
    const { state, notices } = await (await twoVersions())["skill/compare"]({ name });
    expect([state, notices]).toEqual(["no-model", [expect.stringMatching(/needs a model/)]]);
  });

  test("keeps Chinese columns straight in a wide terminal, and stacks them in a narrow one", () => {
    const texts = ["水温八十度，\t浸泡两分钟。🍵".repeat(12), "Use water at 95 degrees. \x1b[2J".repeat(6)];
    const answers = texts.map((text, at) => ({ version: at + 1, state: "done", text, proposed: [] }));
    const reply = { name, from: 1, to: 2, notices: [], comparisons: [{ request: "泡茶", source: "given", answers }] };

    const rows = formatComparison(reply, 101)
      .split("\n")
      .filter((row) => row.includes("│"));

    expect(new Set(rows.map((row) => widthOf(row.split("│")[0])))).toEqual(new Set([50]));
    expect(Math.max(...rows.map((row) => widthOf(row)))).toBeLessThanOrEqual(101);
    expect(
      rows
        .slice(2)
        .map((row) => row.split("│")[0])
        .join("")
        .replace(/\s/g, ""),
    ).toBe(texts[0].replace(/\s/g, ""));
    expect(rows.join()).not.toContain("\x1b[2J");
    expect(formatComparison(reply, 80)).toContain(`\n${texts[0]}\n`);
  });
});
