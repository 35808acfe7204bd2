import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { setExcluded } from "../../../daemon/features/learning/node/watched-folders.js";
import { toolsOf } from "../../support/agents.js";
import { learningVault, RELEASE_SKILL, RELEASE_TALK } from "../../support/learning.js";
import { workspaceOf } from "../../support/projects.js";

async function withTwins() {
  const vault = await learningVault();
  const { repository } = workspaceOf(vault);
  const [client, hobby] = [repository("northwind/api"), repository("birdlog/api")];
  const [atClient, atHobby, nowhere] = [client, hobby, undefined].map((folder) => toolsOf(vault, "codex", folder));
  const listed = async () => (await vault["memory/list"]({})).memories.map(({ text, project }) => [text, project]);
  return { vault, client, hobby, atClient, atHobby, nowhere, listed };
}

test("no tool hands over another project's memory, unless that project is named", async () => {
  const { vault, client, atClient, atHobby, nowhere } = await withTwins();
  const { memory: id } = await vault.remember({ text: "Deploys use the flamingo pipeline", project: client });
  await vault.talk(["Why do deploys use the flamingo pipeline?", { text: "For speed." }], { cwd: client });
  const [query, question] = ["deploys pipeline", "Which pipeline do deploys use?"];

  for (const [tool, input] of [["recall", { query }], ["ask", { question }], ["read_memory"]]) {
    expect(await atClient(tool, input)).toContain("Deploys use the flamingo");
    expect(await atHobby(tool, input)).not.toContain("flamingo");
    expect(await nowhere(tool, input)).not.toContain("Deploys use the flamingo");
    expect(await nowhere(tool, { ...input, project: client })).toContain("Deploys use the flamingo");
  }
  expect(await atHobby("recall", { query, kinds: ["conversation"] })).toContain("flamingo");
  await expect(atHobby("read_note", { path: "api" })).rejects.toThrow("another project");
  await expect(atHobby("forget", { id })).rejects.toThrow("another project");
  await expect(atHobby("remember", { text: "Deploys use heron", replaces: id })).rejects.toThrow("another project");
});

test("what an agent saves is the project's, unless it is about the person or holds everywhere", async () => {
  const { vault, atClient, listed } = await withTwins();
  await atClient("remember", { text: "Invoices are stored in cents", topic: "Money" });
  await atClient("remember", { text: "The user lives in Lisbon" });
  await atClient("remember", { text: "所有项目的提交信息都用英文" });
  await atClient("remember", { text: "The office printer is a Brother", everywhere: true });
  await toolsOf(vault, "desktop", vault.root)("remember", { text: "Rent is due on the fifth" });

  expect((await listed()).filter(([, project]) => project)).toEqual([["Invoices are stored in cents", "api"]]);
  expect(await listed()).toHaveLength(5);
});

test("a skill learned in a project is offered only there, and a general one everywhere", async () => {
  const { vault, client, atClient, atHobby } = await withTwins();
  const [path] = (await vault.talk(RELEASE_TALK, { cwd: client })).conversations;
  await vault.propose({
    kind: "skill",
    draft: RELEASE_SKILL,
    evidence: [{ path, quote: "a red build must never be tagged" }],
  });

  expect(await atClient("list_skills")).toContain("ship-release");
  expect(await atHobby("list_skills")).not.toContain("ship-release");
  expect(await atHobby("recall", { query: "release tag" })).not.toContain("ship-release");
  await expect(atHobby("view_skill", { name: "ship-release" })).rejects.toThrow("another project");

  await atHobby("create_skill", { ...RELEASE_SKILL, name: "tag-release", everywhere: true });
  expect(await atClient("list_skills")).toContain("tag-release");
});

test("twins' instructions are imported apart, each whole, and only once", async () => {
  const { vault, client, hobby, listed } = await withTwins();
  writeFileSync(join(client, "CLAUDE.md"), "- Use pnpm\n- Deploy with flamingo\n");
  writeFileSync(join(hobby, "CLAUDE.md"), "- Use pnpm\n");

  for (const path of [client, hobby, client, hobby]) await vault.import({ path });

  expect(await listed()).toEqual([
    ["Use pnpm", "api (birdlog)"],
    ["Use pnpm", "api"],
    ["Deploy with flamingo", "api"],
  ]);
});

test("an agent's memory stays in its project, though the user said the same in a namesake", async () => {
  const { vault, client, hobby, atClient, atHobby } = await withTwins();
  await vault.remember({ text: "Invoices are stored in cents", project: client });
  await vault.talk(["Why is it slow? The queue runs on flamingo."], { cwd: hobby });

  expect(await atClient("remember", { text: "The queue runs on flamingo" })).toContain("your own word");

  expect(await atClient("read_memory")).toContain("flamingo");
  expect(await atHobby("read_memory")).not.toContain("flamingo");
});

test("an agent cannot keep the user's one-off as its own word", async () => {
  const { vault, client, atClient, listed } = await withTwins();
  await vault.talk(["Skip the linter before pushing, just this once.", { text: "OK." }], { cwd: client });

  await expect(atClient("remember", { text: "Skip the linter before pushing" })).rejects.toThrow("one occasion");
  expect(await atClient("remember", { text: "Skip the linter before pushing to main" })).toContain("waits for");

  expect(await listed()).toEqual([]);
});

test("a conversation is read beside its own project's skills, and no other's", async () => {
  const { vault, client, hobby, atClient, atHobby } = await withTwins();
  const [path] = (await vault.talk(RELEASE_TALK, { cwd: client })).conversations;
  const evidence = [{ path, quote: "a red build must never be tagged" }];
  await vault.propose({ kind: "skill", draft: RELEASE_SKILL, evidence });
  await vault.talk(RELEASE_TALK, { cwd: hobby, start: new Date(2031, 4, 2, 10) });

  expect(await atClient("next_conversation")).toContain("ship-release");
  expect(await atHobby("next_conversation")).not.toContain("ship-release");
});

test("a worktree of an excluded project is excluded too", async () => {
  const { vault, client, listed } = await withTwins();
  const { git, at, folder } = workspaceOf(vault);
  git(client, "worktree", "add", at("hotfix"));
  setExcluded(vault.device, client, true);

  await vault.talk(["Remember that the merger closes in May."], { cwd: folder("hotfix/src") });

  expect(vault.conversations()).toEqual([]);
  expect(await listed()).toEqual([]);
});

test("a memory that was forgotten in one project is still learned in another", async () => {
  const { vault, client, hobby, listed } = await withTwins();
  const say = (cwd, day) =>
    vault.talk(["Remember that deploys go out on Tuesdays."], { cwd, start: new Date(2031, 4, day) });
  await vault.undo({ id: (await say(client, 1)).learned[0].change });

  expect((await say(client, 2)).learned).toMatchObject([{ state: "refused" }]);
  expect((await say(hobby, 3)).learned).toMatchObject([{ state: "committed" }]);
  expect(await listed()).toHaveLength(1);
});
