import { expect, test } from "vitest";
import { renewPermission } from "../../../daemon/features/tools/node/grants.js";
import { listPermissions, revokePermission } from "../../../daemon/features/tools/node/index.js";
import { covers } from "../../../daemon/features/tools/permissions.js";
import { hostOf, permit } from "../../support/tools.js";
import { label, NOTE, SKILL, SKILL_PATH, vaultWithServer } from "./small.js";

const states = (writes) => writes.map(({ state }) => state);

test("a write is made once, after a yes for its very arguments, and is recorded even while git is busy", async () => {
  const vault = await vaultWithServer();
  const input = { body: "```\n[[Diary]] ![](http://127.0.0.1/x) \u202e\u{e0041}" };
  const [write] = await vault.submit([label(input, { key: "one" })]);
  vault.remove(".notewell/cache");

  await expect(vault.approve({ ...write, digest: "other" })).rejects.toThrow("not the write that you were shown");
  expect(vault.calls()).toEqual([]);
  vault.write(".git/MERGE_HEAD", vault.git("rev-parse", "HEAD"));
  const other = vault.open();
  const answers = await Promise.all([
    vault.approve(write),
    other["tool/approve"]({ id: write.id, digest: write.digest }),
  ]);

  expect(states(answers)).toEqual(["done", "done"]);
  expect(vault.calls()).toEqual([input]);
  expect(await vault.submit([label(input, { key: "one" })])).toEqual([]);
  expect(vault.read(NOTE)).not.toContain("Done");
  vault.remove(".git/MERGE_HEAD");
  await vault.commitEdits();
  expect(vault.read(NOTE).match(/Done, after your yes/g)).toHaveLength(1);
  expect(vault.read(NOTE)).toMatch(/^The run's answer\.\n[^]*\\u202e\\udb40\\udc41/);
  expect((await vault.links({ path: NOTE })).unresolved).toEqual([]);
});

test("a write that is declined, replaced, no longer needed or expired is never sent", async () => {
  const vault = await vaultWithServer();
  vault.service.addCheck("open", async (session) => (await session.read("look", {})) && "The issue is closed.");
  const [declined, replaced, needless, expired] = await vault.submit([
    label({ issue: 1 }, { key: "first" }),
    label({ issue: 2 }, { subject: "second" }),
    label({ issue: 3 }, { check: { name: "open", data: {} } }),
    label({ issue: 4 }),
  ]);

  await vault["tool/decline"]({ id: declined.id });
  const again = [
    label({ issue: 1 }, { key: "first" }),
    label({ issue: 4 }),
    label({ issue: 5 }, { subject: "second" }),
  ];
  expect(await vault.submit(again)).toMatchObject([{ arguments: { issue: 5 } }]);
  const answers = [await vault.approve(declined), await vault.approve(replaced), await vault.approve(needless)];
  vault.clock.skipDays(7);

  expect(states([...answers, await vault.approve(expired)])).toEqual(["declined", "skipped", "skipped", "expired"]);
  expect(vault.calls()).toEqual([]);
  expect(vault.read(NOTE)).toMatch(/You declined[^]*has replaced it[^]*The issue is closed[^]*It expired/);
  expect(vault.warnings()).toEqual([]);
});

test("a standing permission holds for one skill as it was, up to its daily limit, until it is revoked", async () => {
  const vault = await vaultWithServer();
  const limits = { issue: "any", labels: ["bug"] };
  const { id } = await permit(vault, { tool: "label", skill: "triage", arguments: limits, dailyLimit: 2 });
  let issue = 0;
  const bug = (more) => label({ issue: ++issue, labels: ["bug"] }, more);
  const third = bug();

  const first = await vault.submit([bug(), bug({ needsYes: true }), label({ labels: ["spam"] }), bug(), third]);
  expect(states(first)).toEqual(["done", "waiting", "waiting", "done", "waiting"]);
  expect(first[4].message).toContain("limit of 2 writes a day");
  vault.clock.skipDays(1);
  vault.write(
    SKILL_PATH,
    SKILL.replace("---\nLabel", 'metadata:\n  pinned: "true"\n---\nLabel').replaceAll("\n", "\r\n"),
  );
  await vault.submit([third]);
  expect(vault.calls().at(-1)).toEqual(third.arguments);

  const edited = SKILL.replace("new issue", "issue");
  expect(states(await vault.submit([bug()], { skill: "other" }))).toEqual(["waiting"]);
  expect(
    states(
      await vault.submit([bug()], { asRun: { ...(await vault.skillNamed("triage")), body: "Close each issue." } }),
    ),
  ).toEqual(["waiting"]);
  vault.write(SKILL_PATH, edited);
  expect((await vault.submit([bug()]))[0].message).toContain(`notewell tool renew ${id}`);
  await renewPermission(hostOf(vault), id);
  expect(states(await vault.submit([bug()]))).toEqual(["done"]);
  vault.clock.skipDays(1);
  revokePermission(hostOf(vault), id);
  expect(states(await vault.submit([bug()]))).toEqual(["waiting"]);
  expect(vault.calls()).toHaveLength(4);

  await permit(vault, { tool: "label", skill: "triage", arguments: limits });
  vault.write(SKILL_PATH.replace("SKILL", "more"), "Further instructions.");
  expect(await listPermissions(hostOf(vault))).toMatchObject([{ paused: true }]);
});

test("if a server dies in a call, that write is never sent again and the later ones wait", async () => {
  const vault = await vaultWithServer();
  await permit(vault, { tool: "label", skill: "triage", arguments: { issue: ["1", "2"] } });
  vault.setMode("die");

  const writes = await vault.submit([label({ issue: 1 }), label({ issue: 2 })]);
  vault.setMode("refuse");

  expect(states(writes)).toEqual(["unknown", "waiting"]);
  expect(states([await vault.approve(writes[0]), await vault.approve(writes[1])])).toEqual(["unknown", "failed"]);
  expect(vault.calls()).toEqual([{ issue: 1 }, { issue: 2 }]);
  expect(vault.read(NOTE)).toContain("Bad token \\[redacted\\]");
  expect(vault.warnings()).toHaveLength(2);
});

test.each([
  [{ repo: "notes", labels: ["bug"], issue: 7 }, true],
  [{ repo: "notes", labels: ["bug", "old"] }, true],
  [{ repo: "other", labels: ["bug"] }, false],
  [{ labels: ["bug"] }, false],
  [{ repo: "notes", labels: [] }, false],
  [{ repo: "notes", labels: [["bug"]] }, false],
  [{ repo: "notes", labels: ["bug"], state: "closed" }, false],
  [{ repo: "notes", labels: ["bug"], constructor: "x" }, false],
])("a permission to label in one repository covers %j: %s", (input, isCovered) => {
  const grant = { arguments: { repo: ["notes"], labels: ["bug"], issue: "any" } };
  expect(covers(grant, { arguments: input, kept: { labels: ["old"] } })).toBe(isCovered);
});

test("nobody is asked about a write that a permission is about to send, and one whose tool is off is recorded", async () => {
  const vault = await vaultWithServer();
  await permit(vault, { tool: "label", skill: "triage", arguments: { issue: ["1"] } });
  let meanwhile;
  vault.service.addCheck("peek", async () => void (meanwhile = vault.service.writes()));

  const writes = await vault.submit([
    { tool: "small/gone", arguments: { issue: 3 } },
    label({ issue: 1 }, { check: { name: "peek", data: {} } }),
    label({ issue: 2 }),
  ]);

  expect(states(meanwhile)).toEqual(["skipped", "queued", "waiting"]);
  expect(states(writes)).toEqual(["skipped", "done", "waiting"]);
  expect(vault.read(NOTE)).toMatch(/"issue": 3[^]*It was not sent/);
});
