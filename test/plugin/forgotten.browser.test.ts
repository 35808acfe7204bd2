import { expect, test } from "vitest";
import { daysBefore } from "../../daemon/core/notes/dates.js";
import { inBrowser } from "../support/browser.js";
import { daemonOn } from "../support/program.js";
import { folderWith } from "../support/vault.js";
import { watchRequests } from "./requests.js";

const OLD =
  "Reduction firing starves the kiln of oxygen, so the flame pulls it from the iron in a celadon glaze, and the glaze turns sea green instead of honey.";
const RECENT =
  "My celadon glaze came out honey, not sea green. Reduction firing needs a kiln with less oxygen for iron.";
const OTHERS = ["Bread", "Trains", "Taxes", "Owls", "Chess", "Rivers", "Violins", "Maps"];

async function vaultWithOldNote() {
  const longAgo = daysBefore(new Date(), 400);
  const vault = folderWith({
    "Firing.md": `---\ndate: ${longAgo}\n---\n${OLD}\n`,
    ...Object.fromEntries(OTHERS.map((name) => [`${name}.md`, `${name} took up most of that afternoon.\n`])),
  });
  vault.git("init", "-q");
  vault.git("add", ".");
  Object.assign(vault.env, { GIT_AUTHOR_DATE: `${longAgo}T12:00:00`, GIT_COMMITTER_DATE: `${longAgo}T12:00:00` });
  vault.git("commit", "-qm", "Old notes");
  for (const name of ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"]) delete vault.env[name];
  await vault.init();
  vault.write("Studio.md", `${RECENT}\n\n`);
  await daemonOn(vault);
  return { vault, longAgo };
}

const openPanel = (page) =>
  page.evaluate(async () => {
    const { workspace } = window.host.app;
    await workspace.revealLeaf(await workspace.ensureSideLeaf("notewell-recall", "right", { reveal: true }));
  });

inBrowser("forgotten notes", (start) => {
  test("the empty panel offers an old note to quote, and a late one never covers a search", async () => {
    const { vault, longAgo } = await vaultWithOldNote();
    const { page, network, open, restart, sees, sources, text } = await start(vault);
    await open("Studio.md");
    await page.keyboard.press("Control+End");
    await openPanel(page);

    for (const shown of [OLD, longAgo, "Bears on “Studio”: My celadon glaze"]) await sees(shown, ".notewell-forgotten");
    await page.getByRole("searchbox").press("ArrowDown");
    await page.keyboard.press("q");
    await expect.poll(text).toContain(`> ${OLD}`);
    await page.getByRole("searchbox").fill("violins");
    await expect.poll(() => sources()).toEqual(["Violins"]);

    vault.write("Studio.md", `${RECENT}\n\n`);
    await restart();
    const resurface = watchRequests(network, "resurface");
    await openPanel(page);
    await expect.poll(() => resurface.count).toBe(1);
    await page.getByRole("searchbox").fill("violins");
    await expect.poll(() => sources()).toEqual(["Violins"]);
    resurface.release();
    await expect.poll(resurface.replies).toEqual([expect.stringContaining("Firing.md")]);
    await page.getByRole("searchbox").fill("owls");
    await expect.poll(() => sources()).toEqual(["Owls"]);
  });
});
