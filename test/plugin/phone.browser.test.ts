import { utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { inBrowser, PHONE_NOT_SET_UP } from "../support/browser.js";
import { HAND_WRITTEN, learningVault } from "../support/learning.js";
import { DRAFT, NOTES, QUOTE } from "./notes.js";

const BREW = "Notewell/Skills/brew/SKILL.md";

inBrowser("on a phone that is not set up", (start) => {
  test("recall answers from a cache that keeps up with the vault", async () => {
    const vault = await learningVault({
      ...NOTES,
      ".obsidian/app.json": '{"userIgnoreFilters": ["Diary"]}',
      "Diary.md": DRAFT.toUpperCase(),
    });
    // A note that was saved just before it was indexed is rightly read again at the next start.
    const earlier = new Date(Date.now() - 60_000);
    for (const path of vault.list(".")) utimesSync(vault.file(path), earlier, earlier);
    const { page, open, command, sources, fitsScreen, restart, text, press, sees } = await start(vault, {
      ...PHONE_NOT_SET_UP,
      theme: "dark",
    });
    const recalled = async () => {
      await open("Draft.md");
      await page.keyboard.press("Control+End");
      await command("recall");
      await page.locator(".notewell-card").first().waitFor();
      return sources();
    };
    const isCached = async () => {
      const [{ name }] = await indexedDB.databases();
      const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await result(indexedDB.open(name));
      const keys = await result(database.transaction("index").objectStore("index").getAllKeys());
      return keys.some((key) => !key.includes("/"));
    };
    expect(await recalled()).toEqual(["Small teams", "Meetings"]);
    expect(page.workers()).toHaveLength(1);
    expect(await fitsScreen()).toBe(true);
    await page.locator(".notewell-running summary").tap();
    await sees("Skills, memories, undo and sync begin once you set up.");
    await expect.poll(() => page.evaluate(isCached)).toBe(true);

    await page.goto("about:blank");
    vault.rename("Work/Meetings.md", "Work/Rooms.md");
    await restart();
    expect(await recalled()).toEqual(["Small teams", "Rooms"]);
    expect(await page.evaluate(() => window.host.app.vault.reads)).toBe(1);
    await press("Insert a quote");
    expect(await text()).toBe(`${DRAFT}\n${QUOTE}`);
    expect(await page.locator(".notewell-panel").isVisible()).toBe(false);
  });

  test("feedback and thoughts become new files, which a daemon files later", async () => {
    const vault = await learningVault({ [BREW]: HAND_WRITTEN });
    const { page, open, command, press, sees, fitsScreen, restart } = await start(vault, {
      ...PHONE_NOT_SET_UP,
      language: "zh",
    });
    await open(BREW);
    await sees("你编写的 · 尚未使用");
    expect(await fitsScreen()).toBe(true);
    await press("固定");
    await page.locator(".notice").getByRole("button").waitFor();
    expect(vault.read(BREW)).toBe(HAND_WRITTEN);
    await press("失败");
    await page.keyboard.insertText("三分钟才够");
    await press("发送");
    await sees("反馈已放入 Inbox");

    await command("capture");
    await page.keyboard.insertText("乌龙茶要慢慢泡 #茶");
    await restart();
    await command("capture");
    await page.keyboard.press("Control+Enter");
    await sees("放入 Inbox");
    expect(
      vault
        .git("status", "--porcelain")
        .split("\n")
        .map((line) => line.slice(0, 2)),
    ).toEqual(["??", "??"]);

    await vault.learn({});
    expect(vault.list("Notewell/Inbox")).toEqual([]);
    expect(vault.read(vault.list("Notewell/Topics/茶")[0])).toMatch(/\n---\n乌龙茶要慢慢泡 #茶\n$/);
    expect((await vault.review({})).proposals[0].diff).toContain("三分钟才够");
    await open(BREW);
    await sees("用过 1 次，有效 0 次，失败 1 次");
  });
});
