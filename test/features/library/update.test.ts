import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { planConnect } from "../../../daemon/features/agents/node/connect/connect.js";
import { KILN, MINE, sourceBeside } from "../../support/skill-sources.js";
import { folderWith, vaultWith } from "../../support/vault.js";

const name = "fire-kiln";
const PATCH = "- Our left element is weak.\n";
const SECOND = KILN.replace("Load the kiln.", "Load the kiln, tallest ware at the back.");

async function patchedSkill(kind = "url", files = {}) {
  const vault = await vaultWith();
  const source = sourceBeside(vault, { "kiln/SKILL.md": KILN, ...files });
  source.publish();
  await vault["skill/add"]({ source: source[kind] });
  vault.write(MINE, KILN + PATCH);
  const update = async (input = { yes: true }) => (await vault["skill/update"]({ name, ...input })).updates[0];
  return { vault, source, update, findings: () => vault.engine.features.library.service.findings() };
}

test("an update is shown first, keeps the patch, and loses nothing after a revert or an undo", async () => {
  const files = { "kiln/old.md": "Old.\n", "kiln/a.png": Buffer.of(0, 1), "kiln/go.sh": "a\nb\nc\nd\n" };
  const { vault, source, update } = await patchedSkill("url", files);
  vault.write("Notewell/Skills/fire-kiln/go.sh", "a\nb\nc\nmine\n");
  rmSync(join(source.folder, "kiln/old.md"));
  source.publish({ "kiln/SKILL.md": SECOND, "kiln/a.png": Buffer.of(0, 2), "kiln/go.sh": "theirs\nb\nc\nd\n" });

  expect(await update({})).toMatchObject({ state: "available", diff: expect.stringContaining("+1. Load the kiln, t") });
  expect(vault.read(MINE)).toBe(KILN + PATCH);
  await update();
  expect([vault.read(MINE), vault.exists("Notewell/Skills/fire-kiln/old.md")]).toEqual([SECOND + PATCH, false]);
  expect(vault.read("Notewell/Skills/fire-kiln/go.sh")).toBe("theirs\nb\nc\nmine\n");
  expect(readFileSync(vault.file("Notewell/Skills/fire-kiln/a.png"))).toEqual(Buffer.of(0, 2));
  expect((await vault["skill/history"]({ name })).versions.at(-1).summary).toContain("source's version");

  await vault["skill/revert"]({ name });
  expect(vault.read(MINE)).toBe(KILN + PATCH);
  await vault.undo({ id: (await update()).change });
  source.publish({ "kiln/SKILL.md": SECOND.replace("slowly", "gently") });
  await update();
  expect(vault.read(MINE)).toBe(SECOND.replace("slowly", "gently") + PATCH);
  expect((await update()).state).toBe("current");
});

test.each([
  ["accept", "Ramp at 100 degrees."],
  ["reject", "Ramp at 60 degrees."],
])("a clash waits in review with the user's words in place, and to %s it ends the update", async (answer, line) => {
  const { vault, source, update } = await patchedSkill("folder");
  vault.write(MINE, KILN.replace("slowly", "at 60 degrees"));
  source.write({ "kiln/SKILL.md": SECOND.replace("slowly", "at 100 degrees") });

  const { state, change } = await update();

  expect([state, vault.read(MINE)]).toEqual(["review", SECOND.replace("slowly", "at 60 degrees")]);
  expect(vault.git("log", "--patch")).not.toContain("<<<<<<<");
  expect((await vault.review({})).proposals).toMatchObject([
    { id: change, diff: expect.stringContaining("+2. Ramp at 100") },
  ]);
  expect((await update()).message).toContain(`accept or reject ${change}`);
  vault.write(MINE, vault.read(MINE) + PATCH);
  await vault[`review/${answer}`]({ id: change });
  expect([vault.read(MINE), (await update()).state]).toEqual([SECOND.replace("Ramp slowly.", line) + PATCH, "current"]);
});

test("a second device reads a source only when asked, and then updates as the first would", async () => {
  const { vault, source } = await patchedSkill();
  await vault.commitEdits();
  source.publish({ "kiln/SKILL.md": SECOND });
  const folder = folderWith();
  folder.git("clone", "--quiet", vault.root, ".");
  await folder.init();
  const other = folder.open();

  await other.runJobs();
  expect(await other.engine.features.library.service.findings()).toEqual([]);
  expect((await other["skill/update"]({ yes: true })).updates).toMatchObject([{ state: "unasked" }]);
  await other["skill/update"]({ name, yes: true });
  expect(folder.read(MINE)).toBe(SECOND + PATCH);

  const secret = sourceBeside(folder, { "kiln/SKILL.md": "Confidential.\n" });
  secret.publish();
  const record = "Notewell/Skills/fire-kiln/notewell-source.json";
  for (const [device, files, address, state] of [
    [other, folder, secret.folder, "unasked"],
    [other, folder, secret.url, "failed"],
    [vault, vault, secret.url, "unasked"],
  ]) {
    files.write(record, JSON.stringify({ ...JSON.parse(files.read(record)), source: address }));
    const { updates } = await device["skill/update"]({ name, yes: true });
    expect([updates[0].state, JSON.stringify(updates).includes("Confidential")]).toEqual([state, false]);
  }
});

test("tidy knows of a repository's update from the daily check, offline, and not again once it is undone", async () => {
  const { vault, source, findings } = await patchedSkill();
  await vault.commitEdits();
  source.publish({ "kiln/SKILL.md": SECOND });
  await vault.runJobs();
  expect(await findings()).toEqual([]);

  vault.clock.skipDays(1);
  await vault.runJobs();
  rmSync(source.folder, { recursive: true });
  const [[finding], commits] = [await findings(), vault.subjects().length];
  const { change } = await finding.apply();

  expect([finding.kind, vault.read(MINE), vault.subjects().length]).toEqual([
    "skill-update",
    SECOND + PATCH,
    commits + 1,
  ]);
  await vault.undo({ id: change });
  expect(await findings()).toEqual([]);
});

test("tidy reads a folder directly, and a source that has moved can be linked again", async () => {
  const { vault, source, update, findings } = await patchedSkill("folder");
  source.write({ "kiln/SKILL.md": SECOND });
  expect(await findings()).toMatchObject([{ paths: [MINE], preview: expect.stringContaining("tallest") }]);

  rmSync(source.folder, { recursive: true });
  expect([await findings(), (await update()).state]).toEqual([[], "failed"]);
  const moved = sourceBeside(vault, { "SKILL.md": SECOND }, "moved");
  await expect(vault["skill/add"]({ source: moved.folder })).rejects.toThrow("--relink");
  await vault["skill/add"]({ source: moved.folder, name, relink: true });
  await update();
  expect(vault.read(MINE)).toBe(SECOND + PATCH);
});

test("an agent's copy that has taken the source's place does not bring back a patch that was removed", async () => {
  const vault = await vaultWith();
  planConnect("claude-code", vault.vaultFolder, vault.device).apply();
  const { folder } = sourceBeside(vault, { "fire-kiln/SKILL.md": KILN }, "home/.claude/skills");
  await vault["skill/add"]({ source: folder });
  await vault["skill/accept"]({ name: "fire-kiln" });
  rmSync(join(folder, "fire-kiln"), { recursive: true });
  vault.write(MINE, KILN.replace("slowly", "fast"));
  await vault["skill/export"]({});
  expect(readFileSync(join(folder, "fire-kiln/SKILL.md"), "utf8")).toContain("fast");
  vault.write(MINE, KILN);

  const { updates } = await vault["skill/update"]({ yes: true });

  expect(updates).toMatchObject([{ state: "failed", message: expect.stringContaining("copy that Notewell made") }]);
  expect(vault.read(MINE)).toBe(KILN);
});
