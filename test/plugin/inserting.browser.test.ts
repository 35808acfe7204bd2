import { expect, test } from "vitest";
import { inBrowser, PHONE_NOT_SET_UP } from "../support/browser.js";
import { HAND_WRITTEN, learningVault } from "../support/learning.js";
import { DRAFT, NOTES, QUOTE } from "./notes.js";

const SOURCE = "Work/Small teams.md";

inBrowser("inserting", (start) => {
  async function writing(files = {}, options = {}) {
    const vault = await learningVault({ ...NOTES, ...files });
    const app = await start(vault, options);
    await app.open("Draft.md");
    await app.page.keyboard.press("Control+End");
    const card = (name) => app.page.locator(".notewell-card", { hasText: name }).first();
    return { ...app, vault, card, keyboard: app.page.keyboard };
  }

  test("a double click inserts once, and a source that has changed is never quoted as it was", async () => {
    const { page, vault, card, command, keyboard, sees, text } = await writing();
    await command("recall");
    await card("Small teams").getByRole("button", { name: "Insert a quote" }).dblclick();
    expect(await text()).toBe(`${DRAFT}\n${QUOTE}`);
    await keyboard.press("Control+z");

    // Typed and not yet saved.
    await card("Small teams").press("Enter");
    await sees("Some opening words", ".is-shown .cm-content");
    await page.evaluate(() => {
      const { view } = window.host.app.workspace.getMostRecentLeaf();
      view.editor.replaceRange("Seldom: ", { line: 7, ch: 0 });
    });
    await card("Small teams").press("q");
    await sees("That passage has changed in “Small teams”");
    await card("Seldom").press("q");
    await expect.poll(text).toBe(`${DRAFT}\n${QUOTE.replace("A small", "Seldom: A small")}`);
    await keyboard.press("Control+z");

    await keyboard.type("@@starter");
    await sees("Sourdough", ".suggestion");
    vault.write("Kitchen/Sourdough.md", "Rye only.\n");
    await page.waitForFunction(() => window.host.app.vault.getFileByPath("Kitchen/Sourdough.md").stat.size === 10);
    await keyboard.press("Shift+Enter");
    await sees("That passage has changed in “Sourdough”");

    await command("search");
    await keyboard.type("meeting room");
    await sees("Meetings", ".suggestion");
    vault.remove("Work/Meetings.md");
    await page.waitForFunction(() => !window.host.app.vault.getFileByPath("Work/Meetings.md"));
    await keyboard.press("Alt+Enter");
    await sees("There is no note at Work/Meetings.md");
    expect(await text()).toBe(`${DRAFT}@@starter`);
  });

  test("a quick Enter acts on the new search, and with no note in view nothing is inserted", async () => {
    const { page, command, keyboard, sees, text } = await writing();
    await command("search");
    await keyboard.type("meeting room");
    await sees("Meetings", ".suggestion");
    await page.locator(".prompt-input").fill("sourdough");
    for (const key of ["Alt+Enter", "Alt+Enter"]) await keyboard.press(key);
    await expect.poll(text).toBe(`${DRAFT}[[Sourdough]]`);

    await command("changes");
    await page.locator(".notewell-change").first().waitFor();
    await command("search");
    await keyboard.type("meeting room");
    await keyboard.press("Shift+Enter");
    await sees("Open the note that you are writing");
    await page.locator(".workspace-tab", { hasText: "Draft" }).click();
    expect(await text()).toBe(`${DRAFT}[[Sourdough]]`);
  });

  test("a note's other passages still show once one is quoted", async () => {
    const quoted =
      "A small group reaches a decision in a day, where a merged one takes a fortnight, since every extra member brings one more calendar to be asked and one more opinion to be heard.";
    const { command, card, page } = await writing({
      "Draft.md": "Why a merged group is slow.\n",
      [SOURCE]: `## Speed\n\n${quoted}\n\n## Trust\n\nA merged group is slow to trust its own members.\n`,
    });
    await command("recall");
    await card("calendar").press("q");
    await command("recall");
    await page.locator(".notewell-results:not(.is-loading) .notewell-card:focus").waitFor();
    expect(await page.locator(".notewell-cards").innerText()).toContain("slow to trust");
  });

  test("under Android's keyboard a composing word is searched for and replaced, and Chinese still works", async () => {
    const { page, keyboard, compose, sources, text } = await writing({}, { ...PHONE_NOT_SET_UP, android: true });
    const session = await page.context().newCDPSession(page);
    await keyboard.insertText("@@");
    await session.send("Input.imeSetComposition", { text: "sourdough", selectionStart: 9, selectionEnd: 9 });
    await expect.poll(() => sources(".suggestion")).toEqual(["Sourdough"]);
    await page.locator(".suggestion-item").first().tap();
    await expect.poll(text).toBe(`${DRAFT}[[Sourdough]]`);

    await keyboard.insertText(" ");
    await keyboard.insertText("@@");
    await compose("wu long cha", "乌龙茶", () => page.locator(".suggestion").getByText("Nothing found").waitFor());
    await expect.poll(() => sources(".suggestion")).toEqual(["泡茶"]);
    await keyboard.press("Enter");
    await expect.poll(text).toBe(`${DRAFT}[[Sourdough]] [[泡茶]]`);
  });

  test("on a phone every control is large enough for a finger", async () => {
    const skill = "Notewell/Skills/brew/SKILL.md";
    const { page, command, open, press, sees, keyboard, fitsScreen } = await writing(
      { [skill]: HAND_WRITTEN },
      PHONE_NOT_SET_UP,
    );
    const tooSmall = () =>
      page.locator(":is(button, summary, select, input):visible").evaluateAll((controls) =>
        controls.flatMap((el) => {
          const { width, height } = el.getBoundingClientRect();
          return Math.min(width, height) < 44 && !el.matches(".prompt-input") ? el.outerHTML.slice(0, 120) : [];
        }),
      );
    const steps = [
      () => (command("recall"), press("Filters").then(() => sees("Small teams"))),
      () => open(skill).then(() => sees("Not used yet")),
      () => command("capture"),
      () =>
        keyboard
          .type("Tea")
          .then(() => press("Capture"))
          .then(() => sees("Kept “Tea”")),
      () =>
        command("search")
          .then(() => keyboard.type("starter"))
          .then(() => sees("Sourdough", ".suggestion")),
    ];
    for (const step of steps) {
      await step();
      expect([await tooSmall(), await fitsScreen()]).toEqual([[], true]);
    }
  });
});
