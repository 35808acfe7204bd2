import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inBrowser } from "../support/browser.js";
import { learningVault } from "../support/learning.js";
import { calls, connected, says } from "../support/model-server.js";
import { daemonOn } from "../support/program.js";
import { connectFiles } from "../support/tools.js";

const SKILL = `---
name: publish
description: Publishes a notice.
parameters:
  - { name: repo, required: true, description: The repository }
  - { name: branch, default: trunk }
metadata:
  tools: write_file
---
Write a notice about $repo on $branch.
`;
const CONTENT = `谢谢！<img src=x> [[Tea]] **bold**\npay\u200b\u202eme ${"long".repeat(30)}`;

inBrowser("outward writes", (start) => {
  test("are shown exactly, in the run's dialog and in the review, and no repeated key answers one", async () => {
    const text = "Mail runs on Redis.";
    const vault = await learningVault({ "Notewell/Skills/publish/SKILL.md": SKILL, "Said.md": text });
    await vault.propose({
      kind: "memory",
      type: "fact",
      text,
      evidence: [{ path: "Said.md", quote: text }],
      isDoubtful: true,
    });
    const folder = await connectFiles(vault);
    const model = await connected(vault);
    const names = ["a.txt", "b.txt", "c.txt", "no-such-folder/d.txt", "e.txt"];
    const written = () => names.filter((name) => existsSync(join(folder, name)));
    model.reply(
      calls(...names.map((name) => ["write_file", { path: join(folder, name), content: CONTENT }])),
      says("I have asked for five files."),
    );
    await daemonOn(vault);
    const { page, open, command, press, sees } = await start(vault);
    const card = (name) => page.locator(".notewell-write", { hasText: name });
    const marked = "[aria-current=true]";
    // The page's clock stands still unless the test moves it, so that a slow machine cannot pass for a pause.
    await page.evaluate(() => Object.assign(performance, { time: 0, now: () => performance.time }));
    const pass = (ms) => page.evaluate((ms) => (performance.time += ms), ms);

    await open("Notewell/Skills/publish/SKILL.md");
    await press("Run");
    await page.getByPlaceholder("Default: trunk").press("Enter");
    await sees("Fill in repo first.", ".notice");
    await page.getByLabel("repo: The repository").fill("tea/pot");
    await page.keyboard.press("Enter");
    await sees("publish asks to call files/write_file", ".modal");
    expect(JSON.stringify(model.requests[0])).toContain("about tea/pot on trunk");
    expect(await card("a.txt").locator("dd").last().textContent()).toBe(
      CONTENT.replace("\u200b\u202e", "U+200BU+202E"),
    );
    expect(await page.locator(".notewell-arguments :is(img, a, strong)").count()).toBe(0);
    await pass(1000);
    await card("a.txt").getByRole("button", { name: "Yes, send it" }).click();
    await card("a.txt").locator(".notewell-badge", { hasText: "Sent" }).waitFor();
    expect(readFileSync(join(folder, "a.txt"), "utf8")).toBe(CONTENT);
    await press("Close");
    await sees("5 to review", ".notewell-statuses");

    await command("review");
    await sees("b.txt", marked);
    await pass(1000);
    await page.keyboard.press("a");
    await page.keyboard.down("y");
    await sees("c.txt", marked);
    await pass(1000);
    await page.keyboard.down("y");
    await page.keyboard.up("y");
    await page.keyboard.press("n");
    for (let taps = 0; taps < 4; taps++) await pass(500).then(() => page.keyboard.press("y"));
    await sees("too soon", ".notice");
    await sees("d.txt", marked);
    await pass(1000);
    await page.keyboard.press("y");
    for (const [name, state] of Object.entries({ "b.txt": "Sent", "c.txt": "Declined", "d.txt": "Failed" })) {
      await card(name).locator(".notewell-badge", { hasText: state }).waitFor();
    }

    await pass(1000);
    await page.keyboard.press("ArrowDown");
    await sees(text, marked);
    await page.keyboard.press("a");
    await sees("e.txt", marked);
    await page.keyboard.press("y");
    await sees("1 to review", ".notewell-statuses");
    expect(written()).toEqual(["a.txt", "b.txt"]);

    const narrow = await start(vault, { language: "zh" });
    await narrow.page.setViewportSize({ width: 375, height: 720 });
    await narrow.command("review");
    await narrow.sees("publish 请求调用 files/write_file");
    expect(await narrow.fitsScreen()).toBe(true);
    await narrow.press("打开运行记录");
    await narrow.sees("I have asked for five files.", ".cm-content");
  });
});
