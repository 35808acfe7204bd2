import { expect, test } from "vitest";
import { inBrowser } from "../support/browser.js";
import { connected } from "../support/model-server.js";
import { daemonOn } from "../support/program.js";
import { folderWith } from "../support/vault.js";
import { DRAFT, NOTES } from "./notes.js";

// These replies are model-written.

inBrowser("with a model", (start) => {
  async function writing(files = {}) {
    const folder = folderWith({ ...NOTES, ...files });
    await folder.init();
    const model = await connected(folder);
    await daemonOn(folder);
    const app = await start(folder);
    await app.open("Draft.md");
    return { ...app, folder, model };
  }

  test("a deep search is sent on a click and never again, and not at all for a private draft", async () => {
    const { page, model, command, open, sees, sources } = await writing({
      ".notewell/config.yaml": "format: 1\nprivateFolders: [Journal]\n",
      "Journal/Today.md": "No decision again, after a fortnight of talk.\n",
    });
    const deep = page.getByRole("button", { name: "sends the draft to your model" });
    await command("recall");
    await deep.waitFor();
    expect(model.requests).toEqual([]);

    model.reply({ points: [] }, { passages: [{ passage: 1, point: 1, stance: "opposing" }] });
    await deep.click();
    await sees("Opposing", ".notewell-card");
    expect(model.requests[0].prompt).toContain(DRAFT.trim().split("\n").at(-1));

    await page.locator(".cm-line", { hasText: "Our merged" }).click();
    await page.keyboard.press("Control+a");
    await page.keyboard.insertText("A sourdough starter needs its flour and water.");
    await expect.poll(sources).toEqual(["Sourdough"]);

    await open("Journal/Today.md");
    await command("recall");
    await sees("Today", ".notewell-subject");
    await deep.click();
    await sees(/plain results.*private/, ".notewell-notices");
    expect(model.requests).toHaveLength(2);
  });

  test("an answer is plain text, and its marker opens the source at the cited line", async () => {
    const { page, model, command, sees, sources } = await writing({
      "Ops.md": "# Ops\n\nOur backups run nightly.\n\n## Ports\n\nThe <b>staging</b> server listens on 8443.\n",
    });
    const text = "The <b>staging</b> server listens on 8443.";
    model.reply({ sentences: [{ text, evidence: [{ passage: 1, quote: "server listens on 8443" }] }] });
    await command("ask");
    await page.locator(".notewell-ask input:focus").waitFor();
    await page.keyboard.type("Which port does the staging server listen on?\n\n");
    await sees("8443", ".notewell-ask-answer");

    expect(await page.locator(".notewell-ask-answer").textContent()).toContain("<b>staging</b>");
    expect(await sources(".notewell-ask")).toEqual(["Ops"]);
    expect(model.requests).toHaveLength(1);
    await page.locator(".notewell-ask-answer").getByRole("button", { name: "[1]" }).click();
    const place = () => {
      const { file, editor } = window.host.app.workspace.getMostRecentLeaf().view ?? {};
      return [file?.path, editor?.getCursor().line];
    };
    await expect.poll(() => page.evaluate(place)).toEqual(["Ops.md", 6]);
  });
});
