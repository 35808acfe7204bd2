import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import { chromiumPath, launchBrowser, openApp } from "../plugin/host/serve.js";

/** The options for a user who has put off the first screen, so that the plugin only searches. */
export const NOT_SET_UP = { storage: { "notewell-first-run-shown": true } };
export const PHONE_NOT_SET_UP = { ...NOT_SET_UP, screen: "phone" };

/** Tests of the built plugin in Chromium. They are skipped where there is none, but never once CHROMIUM names one. */
export function inBrowser(name, tests) {
  describe.skipIf(!chromiumPath)(name, () => {
    let browser;
    beforeAll(async () => void (browser = await launchBrowser()));
    afterAll(() => browser.close());
    tests(async (folder, options = {}) => {
      const app = await openApp(browser, folder.root, { env: folder.env, ...options });
      app.page.setDefaultTimeout(60_000);
      onTestFinished(async () => {
        await app.close();
        expect(app.errors).toEqual([]);
      });
      const { page } = app;
      return {
        ...app,
        sources: (within = ".notewell-panel") => page.locator(`${within} .notewell-source`).allTextContents(),
        press: (label) => page.getByRole("button", { name: label, exact: true }).first().click(),
        sees: (text, within = "body") => page.locator(within).getByText(text).first().waitFor(),
        fitsScreen: () =>
          page.evaluate(() =>
            [
              ...document.querySelectorAll(
                ".is-shown .view-content, .notewell-results, .notewell-skill-bar, .modal, .mod-settings > .modal-content",
              ),
            ].every((el) => el.scrollWidth <= el.clientWidth),
          ),
        /** As an input method does: the letters stand in the text until a word is chosen. */
        async compose(letters, word, meanwhile = async () => {}) {
          const session = await page.context().newCDPSession(page);
          await session.send("Input.imeSetComposition", {
            text: letters,
            selectionStart: letters.length,
            selectionEnd: letters.length,
          });
          await meanwhile();
          await session.send("Input.insertText", { text: word });
        },
      };
    });
  });
}
