import { describe, expect, test } from "vitest";
import { renderAll } from "../../../daemon/core/i18n.js";
import { HAND_WRITTEN, learningVault, SKILL, vaultWithSkill } from "../../support/learning.js";

const pathOf = (name) => `Notewell/Skills/${name}/SKILL.md`;
const skill = (name, body, metadata = "") =>
  `---\nname: ${name}\ndescription: About ${name}.\n${metadata && `metadata:\n  ${metadata}\n`}---\n${body}\n`;
const skills = (entries) => Object.fromEntries(entries.map((entry) => [pathOf(entry[0]), skill(...entry)]));

const findingsIn = (vault) => vault.engine.features.skills.service.findings();
const shown = async (vault) => renderAll(await findingsIn(vault), "en");

async function outcomes(vault, name, ...given) {
  for (const outcome of given) {
    vault.clock.skipDays(1);
    await vault["skill/feedback"]({ name, outcome });
  }
}

describe("a skill that got worse", () => {
  const edit = (vault, degrees) => (
    vault.write(pathOf("brew"), HAND_WRITTEN.replace("80", degrees)),
    vault.commitEdits()
  );

  test("is found after three failures in three with no earlier record, and is reverted only when asked", async () => {
    const vault = await learningVault({ [pathOf("brew")]: HAND_WRITTEN });
    await edit(vault, "100");
    await outcomes(vault, "brew", "failed", "failed");
    expect(await shown(vault)).toEqual([]);
    await outcomes(vault, "brew", "failed");

    expect(await shown(vault)).toMatchObject([
      { kind: "worse-skill", why: expect.stringContaining("3 of 3"), preview: expect.stringMatching(/^\+.*80/m) },
    ]);
    expect((await vault.curate({})).notices).toEqual([expect.stringContaining("notewell tidy")]);
    expect(vault.read(pathOf("brew"))).toContain("100");

    const { change } = await (await findingsIn(vault))[0].apply();
    expect([vault.read(pathOf("brew")), await shown(vault)]).toEqual([HAND_WRITTEN, []]);
    await vault.undo({ id: change });
    expect(vault.read(pathOf("brew"))).toContain("100");
    expect(await shown(vault)).toEqual([]);
  });

  test("is found when it is pinned and scheduled too, and stays so after the fix", async () => {
    const vault = await learningVault({ [pathOf("brew")]: HAND_WRITTEN });
    await edit(vault, "100");
    await vault["skill/pin"]({ name: "brew" });
    await vault["skill/schedule"]({ name: "brew", cron: "0 9 1 1 *" });
    await outcomes(vault, "brew", "failed", "failed", "failed");

    const [finding] = await findingsIn(vault);
    expect(finding).toMatchObject({ kind: "worse-skill" });
    await finding.apply();
    for (const kept of ["80", 'pinned: "true"', "0 9 1 1 *"]) expect(vault.read(pathOf("brew"))).toContain(kept);
  });

  test("goes back past two bad edits, but not past an edit that has yet to be tried", async () => {
    const vault = await learningVault({ [pathOf("brew")]: HAND_WRITTEN });
    await outcomes(vault, "brew", "worked");
    for (const degrees of ["100", "99"]) {
      await edit(vault, degrees);
      await outcomes(vault, "brew", "failed", "failed");
    }
    expect(await shown(vault)).toMatchObject([{ fix: "Revert it to version 1" }]);
    await edit(vault, "75");
    expect(await shown(vault)).toEqual([]);
  });

  test("is not raised again once the curator has asked", async () => {
    const vault = await vaultWithSkill();
    await outcomes(vault, "ship-release", "worked");
    await vault["skill/feedback"]({ name: "ship-release", comment: "Tags must be signed." });
    await outcomes(vault, "ship-release", "failed", "failed");
    expect(await shown(vault)).toMatchObject([{ title: expect.stringContaining("a patch"), paths: [SKILL] }]);
    await vault["review/reject"]({ id: (await vault.curate({})).learned[0].change });
    expect(await shown(vault)).toEqual([]);
  });
});

test("of two skills that overlap, the less used is archived, and variants are left alone", async () => {
  const steps =
    "1. Pull the latest invoices from the bank.\n2. Match each payment with its receipt.\n3. Export the ledger for the accountant.";
  const deploy = (place) =>
    `Build the container image, push it to the ${place} registry, restart the cluster and watch the logs.`;
  const chinese = "先从银行下载最新的发票，再逐笔核对付款和收据，最后把账本导出给会计。";
  const vault = await learningVault(
    skills([
      ["accounts", `${steps.replace("Pull", "Fetch")}\n4. Shred paper copies.`],
      ["bookkeeping", steps],
      ["deploy-staging", deploy("staging")],
      ["deploy-production", deploy("production")],
      ["duizhang", chinese.replace("下载", "获取")],
      ["jizhang", chinese, 'pinned: "true"'],
    ]),
  );
  await vault["skill/run"]({ name: "bookkeeping" });

  expect(await shown(vault)).toMatchObject([
    { paths: [pathOf("accounts"), pathOf("bookkeeping")], why: expect.stringContaining('"Shred paper copies."') },
    { kind: "overlapping-skills", fix: "Archive duizhang, and keep jizhang" },
  ]);
  const { change } = await (await findingsIn(vault))[0].apply();
  expect(vault.list("Notewell/Archive")).toEqual(["Notewell/Archive/Skills/accounts/SKILL.md"]);
  await vault.undo({ id: change });
  expect(await shown(vault)).toHaveLength(1);
});

test("unused skills are one finding, and only once Notewell could have seen them used", async () => {
  const idle = ["knit", "prune", "solder"];
  const vault = await learningVault(
    skills([
      ...[...idle, "bake", "secret"].map((name) => [name, `How to ${name}.`]),
      ["pinned", "Stay.", 'pinned: "true"'],
      ["weekly", "Repeat.", 'schedule: "0 9 * * 1"'],
      ["starter", "Begin.", "notewell: help"],
    ]),
  );
  vault.configure("privateFolders: [Notewell/Skills/secret]");
  const talk = (day, turn) => vault.talk([`Fix the build, day ${day}`, turn], { start: new Date(2031, 3, day, 12) });
  for (const day of [1, 2, 3]) await talk(day, { text: "A chat with no tools." });
  expect(await shown(vault)).toEqual([]);

  for (const day of [4, 5]) await talk(day, { text: "Building.", tool: "make", result: "ok" });
  await talk(6, { text: "Reading.", tool: "cat skills/bake/SKILL.md", result: "ok" });
  const [finding, ...others] = await shown(vault);
  expect([finding.kind, finding.paths, others]).toEqual(["unused-skill", idle.map(pathOf), []]);

  await vault["skill/pin"]({ name: "knit" });
  const [smaller] = await findingsIn(vault);
  expect(smaller.key).toBe(finding.key);
  const { change } = await smaller.apply();
  expect(vault.list("Notewell/Archive")).toHaveLength(2);
  await vault.undo({ id: change });
  expect([vault.list("Notewell/Archive"), await shown(vault)]).toEqual([[], []]);
});
