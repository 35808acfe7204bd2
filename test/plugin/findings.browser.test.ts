import { expect, test } from "vitest";
import { inBrowser } from "../support/browser.js";
import { learningVault } from "../support/learning.js";
import { daemonOn } from "../support/program.js";
import { vaultWith } from "../support/vault.js";
import { watchRequests } from "./requests.js";

const PLANS = "Try <img src=x> [[Celadon]] on the **jar**.\n";
const NOTES = {
  "Celadon.md": "A pale green glaze, fired in reduction.\n",
  "Plans.md": PLANS,
  "还原烧.md": "窑里缺氧的时候，铁会变成青色。\n",
  "日记.md": "今天第一次试了还原烧，效果比想象的好。\n",
};

inBrowser("findings in the review", (start) => {
  test("proposals do not wait for findings, and the same keys answer both without another search", async () => {
    const text = "Mail runs on Redis.";
    const vault = await learningVault({ ...NOTES, "Said.md": text });
    const evidence = [{ path: "Said.md", quote: text }];
    await vault.propose({ kind: "memory", type: "fact", text, evidence, isDoubtful: true });
    vault.rename("Celadon.md", "Green glazes.md");
    await daemonOn(vault);
    const { page, network, command, sees } = await start(vault);
    const tidy = watchRequests(network, "tidy");
    const marked = "[aria-current=true]";

    await command("review");
    await sees(text, marked);
    await sees("Looking through your notes…");
    await page.getByRole("button", { name: "Accept" }).focus();
    tidy.release();
    await sees("Try <img src=x> [[Green glazes]] on the **jar**.", ".notewell-finding ins");
    await sees("Plans.md:1", ".notewell-finding");
    await sees("Accept", ":focus");

    await page.keyboard.press("n");
    await sees('1 broken link to "Celadon"', marked);
    await page.keyboard.press("y");
    await sees('"日记" mentions "还原烧"', marked);
    await expect.poll(() => vault.read("Plans.md")).toContain("[[Green glazes]]");
    await page.keyboard.press("n");
    await sees("Nothing waits for you.");
    await page.keyboard.press("u");
    await sees('"日记" mentions "还原烧"', marked);
    expect(vault.subjects()[0]).toBe("Undo: Dismiss a finding: unlinked-mention");
    expect(tidy.count).toBe(1);

    await page.keyboard.press("o");
    await sees("今天第一次试了", ".is-shown .cm-content");
    await page.evaluate(() => {
      const { workspace } = window.host.app;
      workspace.setActiveLeaf(workspace.getLeavesOfType("notewell-activity")[0]);
    });
    await page.keyboard.press("y");
    await expect.poll(() => vault.read("日记.md")).toContain("[[还原烧]]");
    await page.locator(".notice", { hasText: "Linked" }).getByRole("button", { name: "Undo" }).click();
    await expect.poll(() => vault.read("日记.md")).toBe(NOTES["日记.md"]);
  });

  test("the next findings are fetched once, however many answers are still being sent", async () => {
    const names = Array.from({ length: 23 }, (_, at) => `Jar ${at}`);
    const vault = await vaultWith({
      ...Object.fromEntries(names.map((name) => [`${name}.md`, `${name} is on the shelf.\n`])),
      "Shelf.md": names.map((name) => `[[${name}]]\n`).join(""),
    });
    for (const name of names) vault.rename(`${name}.md`, `Old ${name}.md`);
    await daemonOn(vault);
    const { page, network, command, sees } = await start(vault);
    const tidy = watchRequests(network, "tidy");
    tidy.release();
    watchRequests(network, "tidy/dismiss");
    await command("review");
    await sees("Show more (3 left)");

    for (let pressed = 0; pressed < 20; pressed++) await page.keyboard.press("n");

    await expect.poll(() => page.locator(".notewell-finding").count()).toBe(3);
    expect(tidy.count).toBe(2);
  });

  test("a finding that no longer stands is reported and the list renewed, in Chinese at phone width", async () => {
    const vault = await vaultWith(NOTES);
    vault.rename("Celadon.md", `${"Green".repeat(14)}.md`);
    const daemon = await daemonOn(vault);
    const { page, command, press, sees, fitsScreen } = await start(vault, { language: "zh" });
    await page.setViewportSize({ width: 375, height: 720 });
    await command("review");
    await sees("链接已失效", ".notewell-finding");
    expect(await fitsScreen()).toBe(true);

    vault.write("Plans.md", "No glaze after all.\n");
    vault.write("日记.md", "今天下雨。\n");
    await expect.poll(async () => (await daemon.request("/v1/tidy")).body.findings).toEqual([]);
    await press("处理");

    await sees("没有编号为", ".notice");
    await sees("没有发现失效链接");
    expect(vault.read("Plans.md")).toBe("No glaze after all.\n");
    daemon.child.kill();
    await daemon.ended;
    vault.write("Plans.md", PLANS);
    await command("review");
    await sees("链接已失效", ".notewell-finding");
  });
});
