import { expect, test } from "vitest";
import { inBrowser, PHONE_NOT_SET_UP } from "../support/browser.js";
import { folderWith } from "../support/vault.js";

// These notes are model-written.

const SOURCES = {
  "Work/Small teams.md": "A small team reaches a decision in a day, because it has fewer people to convince.\n",
  "Work/Pairs.md": "Every person added to a small team makes each decision slower, with more people to convince.\n",
  "Kitchen/Sourdough.md": "A sourdough starter wants equal weights of flour and water each morning. ^feed\n",
  "Kitchen/Oolong.md": "Oolong leaves open slowly, so the second infusion tastes better than the first.\n",
  "Garden/Compost.md": "A compost heap heats up only when green clippings are layered with dry straw.\n",
};

const POINTS = [
  "A small team reaches a decision sooner, with fewer people to convince.",
  "Volcanic glaciers in Patagonia confuse migrating albatrosses.",
  "My sourdough starter needs flour and water every morning.",
  "The second infusion of oolong leaves tastes better.",
];
const POST = `\n\n# Patience\n\n${POINTS.map((point) => `- ${point}`).join("\n")}\n`;

inBrowser("a draft's points", (start) => {
  async function recalled(files = {}, options = {}) {
    const folder = folderWith({ ...SOURCES, "Posts/Patience.md": POST, ...files });
    await folder.init();
    const app = await start(folder, options);
    const { page } = app;
    await app.open("Posts/Patience.md");
    await app.command("recall");
    await page.locator(".notewell-card").first().waitFor();
    return {
      ...app,
      folder,
      keyboard: page.keyboard,
      point: (words) => page.locator(".notewell-panel .notewell-point", { hasText: words }),
      line: (words) => page.locator(".cm-line", { hasText: words }),
      card: (name) => page.locator(".notewell-card", { has: page.locator(".notewell-source", { hasText: name }) }),
      /** The panel from top to bottom: each point's number and each passage's note. */
      outline: async () =>
        (await page.locator(".notewell-panel :is(.notewell-point-text, .notewell-source)").allTextContents()).map(
          (text) => text.replace(/\. .*/, ""),
        ),
    };
  }

  test("passages stand under their points, which follow the cursor and lead to their place", async () => {
    const { page, keyboard, outline, point, line, card, sees, text } = await recalled();
    await expect.poll(outline).toEqual(["1", "Small teams", "Pairs", "2", "3", "Sourdough", "4", "Oolong"]);
    await sees("4 points · 1 with nothing behind it");
    expect(await point("Volcanic").innerText()).toContain("Nothing found for this point.");

    await page.setViewportSize({ width: 1200, height: 480 });
    await line("oolong").click();
    await sees("oolong", "[aria-current]");
    const [panel, box] = [await page.locator(".notewell-results").boundingBox(), await point("oolong").boundingBox()];
    expect(box.y + box.height).toBeLessThan(panel.y + panel.height);

    await point("sourdough").getByRole("button").click();
    await keyboard.type(" Truly.");
    expect(await text()).toBe(POST.replace("morning.", "morning. Truly."));

    await card("Pairs").press("ArrowDown");
    expect(await page.locator(".notewell-card:focus .notewell-source").textContent()).toBe("Sourdough");
  });

  test("a changed point is searched for again, and what the user is looking at stays where it is", async () => {
    const { page, keyboard, outline, line, card, sees } = await recalled();
    await page.setViewportSize({ width: 1200, height: 440 });
    await line("Volcanic").click();
    await sees("Volcanic", "[aria-current]");
    await card("Oolong").evaluate((el) => el.scrollIntoView({ block: "end" }));
    const [kept, before] = [await card("Oolong").elementHandle(), await card("Oolong").boundingBox()];

    for (const key of ["End", "Shift+Home"]) await keyboard.press(key);
    await keyboard.insertText("- A compost heap heats up when clippings are layered with straw.");
    await expect.poll(outline).toEqual(["1", "Small teams", "Pairs", "2", "Compost", "3", "Sourdough", "4", "Oolong"]);
    expect(Math.abs((await kept.boundingBox()).y - before.y)).toBeLessThan(2);
    expect(await page.locator(".cm-focused").count()).toBe(1);
  });

  test("gathering quotes the ticked passages in a new note, and private words only after a warning", async () => {
    const { page, folder, press, sees, open, command, sources } = await recalled({
      ".notewell/config.yaml": "format: 1\nprivateFolders: [Kitchen]\n",
      "Posts/material for patience.md": "Mine.\n",
    });
    const box = (name) => page.locator(".notewell-choice", { hasText: name }).getByRole("checkbox");
    await press("Gather into a note");
    await box("Small teams").uncheck();
    await press("Tick all");
    expect([await box("Sourdough").isChecked(), await box("Oolong").isChecked()]).toEqual([false, false]);
    await box("Pairs").uncheck();
    await box("Sourdough").check();
    await sees("Agents and models can read the new note");
    await press("Gather 2 passages");
    await sees("notewell: gathered", ".is-shown .cm-content");

    expect(folder.read("Posts/material for patience.md")).toBe("Mine.\n");
    expect(folder.read("Posts/Material for Patience 2.md").split("\n\n")).toEqual([
      "---\nnotewell: gathered\n---\nMaterial for [[Patience]].",
      `## ${POINTS[0]}`,
      `> ${SOURCES["Work/Small teams.md"]}>\n> — [[Small teams]]`,
      `## ${POINTS[1]}`,
      "_Nothing found for this point._",
      `## ${POINTS[2]}`,
      "> A sourdough starter wants equal weights of flour and water each morning.\n>\n> — [[Sourdough#^feed|Sourdough]]",
      `## ${POINTS[3]}\n`,
    ]);

    await open("Posts/Patience.md");
    await command("search");
    await page.keyboard.type("equal weights");
    await expect.poll(() => sources(".suggestion")).toEqual(["Sourdough"]);
  });

  test("a point's links stay links in a gathered note, so that a private note's name stays hidden", async () => {
    const point =
      "A small team reaches a decision sooner, see [[Zebrafinch|that day]] and [it](Journal/Zebrafinch.md).";
    const { page, folder, press, sees } = await recalled({
      "Journal/Zebrafinch.md": "Rain.\n",
      "Posts/Patience.md": POST.replace(POINTS[0], point),
    });
    await press("Gather into a note");
    await page.locator(".modal .mod-cta").click();
    await sees("notewell: gathered", ".is-shown .cm-content");

    expect(folder.read("Posts/Material for Patience.md").replace(/\[\[.*?\]\]|\]\(.*?\)/g, "")).not.toMatch(
      /Zebrafinch|that day/,
    );
  });

  test("a dismissal holds in suggestions, searches, live blocks and marks, for that draft alone", async () => {
    const post = `${POST}\nEach morning my sourdough starter wants its flour and its water again.\n\n\`\`\`notewell\nequal weights\n\`\`\`\n`;
    const { page, keyboard, card, line, command, open, sees, sources } = await recalled({
      "Posts/Patience.md": post.replace(/^- .*\n/gm, ""),
    });
    const search = async () => {
      await command("search");
      await keyboard.type("equal weights");
    };
    await page.evaluate(() => window.host.app.setting.pluginTabs[0].setControlValue("marks", true));
    await page.locator(".notewell-mark").waitFor();
    await card("Sourdough").press("x");
    await page.locator(".notewell-mark").waitFor({ state: "detached" });

    const leftOut = "Left out: 1 passage that you dismissed for this draft.";
    await line("Each morning").click();
    await keyboard.press("End");
    await keyboard.type(" @@equal weights");
    await sees(leftOut, ".suggestion");
    expect(await sources(".suggestion")).not.toContain("Sourdough");
    await keyboard.press("Escape");
    await search();
    await sees(leftOut, ".modal");
    expect(await sources(".suggestion")).not.toContain("Sourdough");
    await keyboard.press("Escape");
    await open("Posts/Patience.md", "preview");
    await sees(leftOut, ".notewell-block");
    expect(await sources(".notewell-block")).toEqual([]);

    await open("Garden/Compost.md");
    await search();
    await expect.poll(() => sources(".suggestion")).toContain("Sourdough");
  });

  test("a notice stands above the suggestions, and Enter still takes the first passage", async () => {
    const { page, keyboard, command, sees } = await recalled();
    await command("search");
    await keyboard.type("clipings");
    await sees("similar words were tried", ".suggestion-item:first-child");
    await keyboard.press("Enter");
    await sees("dry straw", ".is-shown .cm-content");
    expect(await page.locator(".modal").count()).toBe(0);
  });

  test("on a phone, a question gets its sources, and every screen fits", async () => {
    const { page, keyboard, command, press, sees, sources, fitsScreen } = await recalled(
      {},
      { ...PHONE_NOT_SET_UP, language: "zh" },
    );
    expect(await fitsScreen()).toBe(true);
    expect(await page.locator(".notewell-deep").isVisible()).toBe(false);
    await press("汇集成笔记");
    await sees("Posts/Patience 素材");
    expect(await fitsScreen()).toBe(true);
    await press("关闭");
    await command("ask");
    await page.locator(".notewell-ask input:focus").waitFor();
    await keyboard.type("When does compost heat up?\n");
    await sees("尚未连接模型，无法作答");
    expect(await sources(".notewell-ask")).toEqual(["Compost"]);
    expect(await fitsScreen()).toBe(true);
  });
});
