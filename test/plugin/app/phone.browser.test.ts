import { expect, test } from "vitest";
import { inBrowser } from "../../support/browser.js";
import { folderWith } from "../../support/vault.js";
import { NOTES } from "../notes.js";

const PHONE = { pluginFolder: "dist/plugin", screen: "phone", choices: { history: true, meaning: false } };

inBrowser("on a phone that is set up", (start) => {
  test("recall, capture and undo work with no daemon, and after a restart", async () => {
    const vault = folderWith(NOTES);
    const { page, open, command, sources, restart, press } = await start(vault, PHONE);
    const thoughts = () => vault.list("Notewell").filter((path) => vault.read(path).includes("Gyokuro is shaded"));
    await expect.poll(() => vault.exists("Notewell/Memory/MEMORY.md")).toBe(true);

    await restart();
    await open("Draft.md");
    await command("recall");
    await expect.poll(sources).toEqual(["Small teams", "Meetings"]);

    await command("capture");
    await page.keyboard.insertText("Gyokuro is shaded. #tea");
    await page.keyboard.press("Control+Enter");
    await expect.poll(thoughts).toContainEqual(expect.stringContaining("Notewell/Topics/"));
    await press("Undo");
    await expect.poll(thoughts).toEqual([]);
    expect(vault.exists(".git")).toBe(false);
  });
});
