import { expect, test } from "vitest";
import { inBrowser } from "../support/browser.js";
import { learningVault } from "../support/learning.js";
import { daemonOn } from "../support/program.js";

const projectNote = (name, entries) =>
  `---\nrepository:\n  - example.com/acme/${name}\n---\n# ${name}\n\n${entries.map((entry) => `- ${entry}\n`).join("")}`;

inBrowser("review and memories", (start) => {
  test("one key answers a proposal, skips it or answers its group, and no other group", async () => {
    const said = ["Mail runs on Redis.", "Logs sit in the cold bucket.", "Fonts are static.", "Drafts need a cover."];
    const vault = await learningVault({ "Said.md": said.join("\n\n") });
    for (const [at, text] of said.entries()) {
      const name = at === 0 ? "api" : at < 3 ? "blog" : "shop";
      const project = { name, keys: [`example.com/acme/${name}`] };
      const evidence = [{ path: "Said.md", quote: text }];
      await vault.propose({ kind: "memory", type: "fact", text, project, evidence, isDoubtful: true });
    }
    await daemonOn(vault);
    const { page, command, sees } = await start(vault);
    await command("review");
    await sees("Memories for blog");

    for (const key of ["s", "a", "n"]) await page.keyboard.press(key);

    await expect.poll(() => vault.list("Notewell/Review")).toEqual([expect.stringContaining("Redis")]);
    expect(vault.memory("blog")).toContain("cold bucket");
    expect(vault.memory("blog")).toContain("Fonts");
    expect(vault.exists("Notewell/Memory/shop.md")).toBe(false);
    await sees("Rejected.", ".notice");
    await page.locator(".notice").getByRole("button", { name: "Undo" }).click();
    await sees("Drafts need a cover.", ".notewell-proposal");
  });

  test("among 2,000 memories one is found, followed to its turn, edited, moved and forgotten", async () => {
    const many = Array.from({ length: 2000 }, (_, at) => `Shelf ${at} holds jars.`);
    const vault = await learningVault({ "Notewell/Memory/pantry.md": projectNote("pantry", many) });
    await vault.talk(["Remember that I answer <b>mail</b> on Tuesdays.", { text: "Noted." }]);
    await daemonOn(vault);
    const { page, command, press, sees, fitsScreen } = await start(vault);
    await page.setViewportSize({ width: 375, height: 720 });
    await command("memories");
    await sees("Show more (1975 left)");
    expect(await fitsScreen()).toBe(true);

    await page.getByRole("searchbox").fill("tuesdays MAIL");
    await expect.poll(() => page.locator(".notewell-memory").count()).toBe(1);
    await sees("I answer <b>mail</b> on Tuesdays.", ".notewell-memory");
    await press("Edit");
    expect(await page.locator("textarea").inputValue()).toBe("I answer <b>mail</b> on Tuesdays.");
    await page.locator("textarea").fill("I answer mail on Tuesdays and 周五.");
    await press("Save");
    await sees("and 周五.", ".notewell-memory");
    await press("Move");
    await page.locator(".suggestion-item", { hasText: "pantry" }).click();
    await sees("pantry", ".notewell-page h3");
    expect(vault.memory("pantry")).toContain("and 周五.");

    await page.locator(".notewell-quote button").click();
    await sees("Noted.", ".is-shown .cm-content");
    await command("memories");
    await page.getByRole("searchbox").fill("周五");
    await expect.poll(() => page.locator(".notewell-memory").count()).toBe(1);
    await press("Forget");
    await sees("No memory has these words.");
    expect(vault.memory("pantry")).not.toContain("周五");
  });
});
