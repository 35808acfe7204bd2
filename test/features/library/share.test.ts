import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { formatFindings } from "../../../daemon/core/skills/lint.js";
import { KILN, MINE, sourceBeside } from "../../support/skill-sources.js";
import { vaultWith } from "../../support/vault.js";

const name = "fire-kiln";
const textsIn = (folder) =>
  Object.fromEntries(readdirSync(folder).map((file) => [file, readFileSync(join(folder, file), "utf8")]));

test("a team gets a valid skill and its changes, with no feedback, conversation or count", async () => {
  const vault = await vaultWith();
  await vault["skill/add"]({ source: sourceBeside(vault, { "SKILL.md": KILN }).folder });
  await vault["skill/feedback"]({ name, outcome: "failed", comment: "The commission cracked on Tuesday" });
  await vault["review/accept"]({ id: (await vault.review({})).proposals[0].id });
  await vault["skill/pin"]({ name });
  const edited = vault
    .read(MINE)
    .replace("---\n", "---\ntags: [clay]\n")
    .replace("slowly.", "gently. [[2031-05-01 Rent dispute#^t1|why]]");
  vault.write(
    MINE,
    `${edited}\n## Sources\n\n- 2031-05-01 [[2031-05-01 Rent dispute#^t1|source]]\n- 2031-05-02，你的原话：房租\n`,
  );
  const to = join(vault.base, "team");

  const { folder, notices } = await vault["skill/share"]({ name, to });

  const files = textsIn(folder);
  expect(Object.keys(files)).toEqual(["CHANGES.md", "SKILL.md"]);
  expect(JSON.stringify(files)).not.toMatch(/commission|Rent|房租|pinned|failed|studio|Sources/);
  expect([formatFindings(name, files["SKILL.md"]), notices]).toEqual([[], [expect.stringContaining("commission")]]);
  expect(files["SKILL.md"]).toContain("2. Ramp gently.\n\n## Pitfalls\n\n- Wet ware bursts.\n");
  expect(files["SKILL.md"]).toMatch(/^---\nname: fire-kiln\ndescription: .+\n(?:.+\n)*metadata:\n {2}tags: /);
  expect(files["CHANGES.md"]).toMatch(/Changed "Steps"\.\n.*Added from its source\.\n$/);

  await vault["skill/share"]({ name, to, withPitfalls: true });
  expect(textsIn(folder)["SKILL.md"]).toContain("- The commission cracked on Tuesday\n");
  appendFileSync(join(folder, "SKILL.md"), "A colleague's line.\n");
  await expect(vault["skill/share"]({ name, to })).rejects.toThrow("has been edited since");
  await expect(vault["skill/share"]({ name, to: vault.root })).rejects.toThrow("inside the vault");
});
