import { utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { inBrowser, NOT_SET_UP } from "../support/browser.js";
import { pdfSaying } from "../support/pdf.js";
import { daemonOn } from "../support/program.js";
import { folderWith } from "../support/vault.js";
import { DRAFT, NOTES, QUOTE } from "./notes.js";
import { watchRequests } from "./requests.js";

inBrowser("recall", (start) => {
  async function writing(files = {}, options = {}) {
    const folder = folderWith({ ...NOTES, ...files });
    const longAgo = new Date(Date.now() - 250 * 86_400_000);
    utimesSync(folder.file("Work/Small teams.md"), longAgo, longAgo);
    await folder.init();
    const daemon = options.hasDaemon && (await daemonOn(folder));
    const app = await start(folder, options);
    await app.open("Draft.md");
    await app.page.keyboard.press("Control+End");
    const card = (name) =>
      app.page.locator(".notewell-card", { has: app.page.locator(".notewell-source", { hasText: name }) }).first();
    return { ...app, folder, daemon, card, keyboard: app.page.keyboard };
  }

  test("a draft recalls a forgotten note and quotes it by keyboard, and recall outlives the daemon", async () => {
    const { page, keyboard, folder, daemon, card, command, sees, text, sources } = await writing(
      {},
      { hasDaemon: true },
    );
    await command("recall");
    await sees("Daemon · words and links");
    await page.locator(".notewell-card:focus").waitFor();
    expect(await sources()).toEqual(["Small teams", "Meetings"]);
    expect(await card("Small teams").innerText()).toMatch(/Speed[^]*"fortnight"[^]*2021-03-04\s+Not seen for 8 months/);
    expect(await card("Meetings").innerText()).not.toContain("Not seen");
    const withDaemon = await page.locator(".notewell-why").allTextContents();

    await keyboard.press("Enter");
    const place = () => {
      const { file, editor } = window.host.app.workspace.getMostRecentLeaf().view ?? {};
      return [file?.path, editor?.getCursor().line];
    };
    await expect.poll(() => page.evaluate(place)).toEqual(["Work/Small teams.md", 7]);
    await card("Small teams").press("q");
    expect(await text()).toBe(`${DRAFT}\n${QUOTE}`);
    await expect.poll(() => folder.read("Draft.md")).toBe(`${DRAFT}\n${QUOTE}`);
    expect(folder.read("Work/Small teams.md")).toBe(NOTES["Work/Small teams.md"]);
    await keyboard.press("Control+z");
    expect(await text()).toBe(DRAFT);

    daemon.child.kill("SIGKILL");
    await daemon.ended;
    await page.locator(".notewell-panel input[type=search]").fill("sourdough");
    await expect.poll(sources).toEqual(["Sourdough"]);
    await sees("Searching by words and links");
    await command("recall");
    await expect.poll(() => page.locator(".notewell-why").allTextContents()).toEqual(withDaemon);

    await daemonOn(folder);
    await sees(/^Daemon · /);
  });

  test("results can be filtered, dismissed for good, linked in the user's style and dragged", async () => {
    const { page, card, command, press, sees, sources, text, restart, open } = await writing();
    await command("recall");
    await expect.poll(sources).toEqual(["Small teams", "Meetings"]);
    await press("Filters");
    await page.getByLabel("Date", { exact: true }).selectOption("range");
    await page.getByLabel("From").fill("2023-01-01");
    await expect.poll(sources).toEqual(["Meetings"]);
    await page.getByLabel("Folder").selectOption("Kitchen");
    await sees("Nothing passes these filters.");
    await press("Clear filters");
    await page.getByLabel("Kind").selectOption("memory");
    await sees("Nothing passes these filters.");
    await press("Clear filters");

    await card("Small teams")
      .locator(".notewell-card-body")
      .dragTo(page.locator(".cm-line", { hasText: "Our merged" }));
    expect(await text()).toBe(`${DRAFT}\n${QUOTE}`);
    await page.keyboard.press("Control+z");
    await page.evaluate(() => {
      window.host.app.fileManager.usesMarkdownLinks = true;
      window.host.app.workspace.getMostRecentLeaf().view.editor.setSelection({ line: 2, ch: 4 }, { line: 2, ch: 10 });
    });
    await card("Meetings").press("l");
    expect(await text()).toBe(DRAFT.replace("merged", "merged [Meetings](Meetings.md)"));
    await page.keyboard.press("Control+z");

    await card("Small teams").press("x");
    await expect.poll(sources).toEqual(["Meetings"]);
    await restart();
    await open("Draft.md");
    await command("recall");
    await expect.poll(sources).toEqual(["Meetings"]);
    await press("Bring back 1 dismissed");
    await expect.poll(sources).toEqual(["Small teams", "Meetings"]);
  });

  test("the panel follows the paragraph, keeps its cards, and drops an answer that comes late", async () => {
    const { page, network, keyboard, command, press, sources, card, sees } = await writing({}, { hasDaemon: true });
    await command("recall");
    await press("Follow the paragraph");
    await sees("For the paragraph");
    const kept = await card("Small teams").elementHandle();
    await page.locator(".cm-line", { hasText: "Our merged" }).click();
    await keyboard.press("End");
    await keyboard.type(" Really.");
    await sees("Really.", ".notewell-subject");
    expect(await kept.evaluate((el) => el.isConnected)).toBe(true);

    const recall = watchRequests(network, "recall", 1);
    await keyboard.insertText("\n\nA starter for sourdough needs flour and water, I found.");
    await expect.poll(() => recall.count).toBe(1);
    await keyboard.insertText("\n\n我想写一写乌龙茶要用多少度的水来泡才好喝呢");
    await expect.poll(sources).toEqual(["泡茶"]);
    recall.release();
    await expect.poll(recall.replies).toHaveLength(1);
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 300)));
    expect(await sources()).toEqual(["泡茶"]);
  });

  test("the trigger and the search dialog wait for an input method, and insert what is chosen", async () => {
    const { page, keyboard, compose, command, sources, text, sees } = await writing({}, { language: "zh" });
    await keyboard.insertText("＠＠");
    await sees("Small teams", ".suggestion");
    await compose("sourdough", "乌龙茶", async () => {
      await page.waitForTimeout(600);
      expect(await sources(".suggestion")).not.toContain("Sourdough");
    });
    await expect.poll(() => sources(".suggestion")).toEqual(["泡茶"]);
    await sees("含有“乌龙茶”", ".suggestion");
    await keyboard.press("Enter");
    expect(await text()).toBe(`${DRAFT}[[泡茶]]`);

    await keyboard.type("\n@@small group");
    await expect.poll(async () => (await sources(".suggestion"))[0]).toBe("Small teams");
    await keyboard.press("Shift+Enter");
    expect(await text()).toBe(`${DRAFT}[[泡茶]]\n\n${QUOTE}`);

    await command("search");
    await keyboard.type("starter");
    await expect.poll(() => sources(".suggestion")).toEqual(["Sourdough"]);
    await keyboard.press("Alt+Enter");
    expect(await text()).toBe(`${DRAFT}[[泡茶]]\n\n${QUOTE}[[Sourdough]]`);
  });

  test("the trigger never replaces words that were there before, or typed after Escape", async () => {
    const line = "Ask @@sam about the merged group";
    const { page, keyboard, text, sees } = await writing({ "Draft.md": line });
    const pressEnterLater = async () => {
      await page.waitForTimeout(500);
      await keyboard.press("Enter");
    };
    for (const key of ["Home", ...Array(6).fill("ArrowRight"), "End"]) await keyboard.press(key);
    await keyboard.type(" now");
    await pressEnterLater();
    await keyboard.type("@@group");
    await sees("Small teams", ".suggestion");
    await keyboard.press("Escape");
    await keyboard.type(" decision");
    await pressEnterLater();
    for (const key of ["Control+Home", "@", "@", "End"]) await keyboard.press(key);
    await pressEnterLater();
    expect(await text()).toBe(`@@${line} now\n\n@@group decision\n`);
  });

  test("a quote goes to the draft wherever reading has led, and the panel says when another note takes its place", async () => {
    const { page, card, command, open, sees, text, keyboard } = await writing();
    await command("recall");
    await card("Meetings").press("Enter");
    await sees("waits a fortnight", ".is-shown .cm-content");
    await open("Kitchen/Sourdough.md");
    await card("Small teams").press("q");
    expect(await text()).toBe(`${DRAFT}\n${QUOTE}`);
    expect(await page.locator(".notewell-target").count()).toBe(0);
    await page.locator(".workspace-tab", { hasText: "Sourdough" }).click();
    await page.locator(".is-shown .cm-content").click();
    await keyboard.type("More");
    await sees("Links and quotes now go into “Sourdough”.");
  });

  test("a PDF's passage is plain text, and is opened and cited by its page without the file being read", async () => {
    const paper = pdfSaying("A preface on herons.", "A merged group takes a *fortnight* over a decision [[7]].");
    const { page, card, command, text } = await writing({ "Work/Study.pdf": paper }, { hasDaemon: true });
    await page.evaluate(() => {
      const { adapter } = window.host.app.vault;
      window.read = [];
      for (const [name, read] of Object.entries({ read: adapter.read, readBinary: adapter.readBinary })) {
        adapter[name] = (path) => (window.read.push(path), read(path));
      }
    });
    await expect.poll(() => command("recall").then(() => card("Study").count()), { interval: 2000 }).toBe(1);
    expect(await card("Study").innerText()).toMatch(/a \*fortnight\* over a decision \[\[7\]\]\.[^]*PDF, page 2/);

    await card("Study").press("Enter");
    await expect.poll(() => page.evaluate(() => window.host.viewed)).toEqual(["Work/Study.pdf#page=2"]);
    await card("Study").press("q");
    const quote = "> A merged group takes a \\*fortnight\\* over a decision \\[\\[7]].";
    await expect.poll(text).toBe(`${DRAFT}\n${quote}\n>\n> — [[Study.pdf#page=2|Study, page 2]]\n\n`);
    expect(await page.evaluate(() => window.read)).not.toContain("Work/Study.pdf");
  });

  test.each([{ node: false }, { workers: false }])(
    "before the set-up, recall answers and dates a daily note with %o",
    async (limits) => {
      const folder = folderWith({
        ".obsidian/daily-notes.json": '{"format":"D MMMM YY"}',
        "4 March 25.md": "Oolong wants cooler water.",
        "Live.md": "```notewell\noolong\n```\n",
      });
      const { open, sees } = await start(folder, { ...limits, ...NOT_SET_UP, pluginFolder: "dist/plugin" });
      await open("Live.md", "preview");
      await sees("2025-03-04", ".notewell-block");
      expect([folder.exists(".notewell"), folder.exists(".git")]).toEqual([false, false]);
    },
  );

  test("a mark stands only beside a paragraph with strong material, and opens it", async () => {
    const { page, keyboard, sources } = await writing();
    await page.evaluate(() => window.host.app.setting.pluginTabs[0].setControlValue("marks", true));
    await keyboard.press("Control+a");
    await keyboard.insertText(
      "The dentist said that my teeth were fine, more or less, and sent me home.\n\nEach morning my sourdough starter wants its flour and its water again.",
    );
    await page.locator(".notewell-mark").waitFor();
    const [mark, line] = [
      await page.locator(".notewell-mark").boundingBox(),
      await page.locator(".cm-line").last().boundingBox(),
    ];
    expect(Math.abs(mark.y - line.y)).toBeLessThan(8);
    await page.locator(".notewell-mark").click();
    await expect.poll(sources).toEqual(["Sourdough"]);
  });

  test("a code block shows live results, in which nothing runs or is fetched", async () => {
    const hostile = [
      "Heron `$= dv.run()` <img src=x onerror=alert(1)> <script>alert(2)</script> **bold** [[Sourdough]]",
      "![[Meetings]] ![pixel](https://example.com/p.png) <%+ tp.run() %>",
      "```anything\nheron()\n```",
      "    = heron.indented",
    ].join("\n\n");
    const { page, folder, open, sources, sees } = await writing({
      "Live.md": "```notewell\nheron\nfolder: Birds\n```\n\n```notewell\nkind: bird\n```\n",
      "Birds/Hostile.md": hostile,
    });
    await open("Live.md", "preview");
    await expect.poll(() => sources(".notewell-block")).toEqual(["Hostile"]);
    const body = page.locator(".notewell-card-body");
    for (const shown of [
      "$= dv.run()",
      "<script>alert(2)</script>",
      "heron()",
      "= heron.indented",
      "<%+ tp.run() %>",
    ]) {
      expect(await body.textContent()).toContain(shown);
    }
    expect(await body.locator("strong").textContent()).toBe("bold");
    expect(await body.locator("img, script, code").count()).toBe(0);
    expect(await page.evaluate(() => window.host.ran)).toEqual([]);
    await sees("“kind: bird” cannot be read.");

    folder.write("Birds/Grey heron.md", "The grey heron stands still.");
    await expect.poll(() => sources(".notewell-block")).toContain("Grey heron");
    await body.getByText("Sourdough").click();
    await sees("wants flour and water", ".is-shown .cm-content");
  });
});
