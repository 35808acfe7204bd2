import { expect, test } from "vitest";
import { inBrowser, PHONE_NOT_SET_UP } from "../support/browser.js";
import { learningVault } from "../support/learning.js";
import { daemonOn } from "../support/program.js";

inBrowser("keeping words", (start) => {
  test("a memory from Reading view links to its source, whatever that is called", async () => {
    const vault = await learningVault({ "C# notes.md": "Prefer **records** to [[Types|classes]] here.\n" });
    await daemonOn(vault);
    const { page, open, command, sees } = await start(vault);
    await open("C# notes.md", "preview");
    await page.locator(".markdown-preview-view p").selectText();
    await command("remember");
    await sees("Remembered “Prefer records to classes here.”");
    const [, address] = /, \[C# notes\]\((obsidian:\S+)\)\) \^m-/.exec(vault.memory());

    await open("Notewell/Memory/MEMORY.md");
    const link = Object.fromEntries(new URL(address).searchParams);
    await page.evaluate((data) => window.host.plugin.obsidianProtocolHandlers__.get("notewell")(data), link);
    await sees("Prefer **records**", ".is-shown .cm-content");
  });

  test("before the set-up a key is refused with the reason, and the text stays in the dialog", async () => {
    const vault = await learningVault();
    const { page, command, press, sees } = await start(vault, PHONE_NOT_SET_UP);
    const typed = `Deploy with ghp_${"a1B2".repeat(9)} on Tuesdays`;
    await command("capture");
    await page.keyboard.insertText(typed);
    await press("Capture");
    await sees("This holds a key or password", ".modal");
    expect([await page.locator("textarea").inputValue(), vault.list("Notewell/Inbox")]).toEqual([typed, []]);
  });
});
