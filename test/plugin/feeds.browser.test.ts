import { expect, test } from "vitest";
import { inBrowser } from "../support/browser.js";
import { learningVault } from "../support/learning.js";
import { folderWith } from "../support/vault.js";
import { following, rss, site } from "../support/web.js";
import { NOTES } from "./notes.js";

const SET_UP = { pluginFolder: "dist/plugin", choices: { history: true, meaning: false } };
const INTERESTS = { "Notewell/Feeds/Interests.md": "## Interested in\n\n- sourdough\n" };
const ITEM = { title: "Sourdough <b>starters</b>", summary: "A sourdough starter wants flour and water each morning." };

inBrowser("feeds", (start) => {
  test("a feed is added, read, kept from, joined by imported ones and removed", async () => {
    const web = await site({ "/feed": rss([{ ...ITEM, date: new Date() }]) });
    const vault = folderWith({ ...NOTES, ...INTERESTS });
    const { page, command, press, sees } = await start(vault, SET_UP);
    await command("feeds");
    await page.getByLabel("Address of a feed or a site").fill(`${web.url}/missing`);
    await page.keyboard.press("Enter");
    await sees("404", "[role=alert]");
    await page.getByLabel("Address of a feed or a site").fill(`${web.url}/feed`);
    await page.keyboard.press("Enter");
    await sees("Subscribed to Field Notes.");

    await press("Read feeds now");
    await page.getByRole("button", { name: /^Keep Sourdough/ }).click();
    await sees("Kept", ".notewell-badge");
    const articles = () => vault.list("Notewell").filter((path) => /\/(Kept|Reading)\//.test(path));
    await expect.poll(articles).toHaveLength(1);

    const opml = `<opml version="2.0"><body><outline text="茶事" xmlUrl="${web.url}/tea"/></body></opml>`;
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press("Import an OPML file")]);
    await chooser.setFiles({ name: "feeds.opml", mimeType: "text/xml", buffer: Buffer.from(opml) });
    await sees("茶事", ".notewell-page");
    await press("Remove Field Notes");
    await sees("Removed Field Notes.");
    expect(vault.read("Notewell/Feeds/Subscriptions.md")).toContain(`${web.url}/tea`);
    expect(vault.read("Notewell/Feeds/Subscriptions.md")).not.toContain(`${web.url}/feed`);
  });

  test("a phone shows the digest and ticks an item, and fetches nothing", async () => {
    const vault = await learningVault({ ...NOTES, ...INTERESTS });
    const web = await following(vault, [ITEM]);
    const { digest } = await vault["feed/run"]({});
    const [before, fetched] = [vault.read(digest), web.requests.length];
    const { page, command, sees, fitsScreen } = await start(vault, { ...SET_UP, screen: "phone" });
    await command("feeds");
    await sees("This device does not fetch feeds.");
    expect(await fitsScreen()).toBe(true);
    expect(await page.getByRole("button", { name: "Read feeds now" }).count()).toBe(0);

    await page.getByRole("button", { name: /^Keep Sourdough/ }).tap();
    await sees("Kept", ".notewell-badge");
    expect(vault.read(digest)).toBe(before.replace("[ ]", "[x]"));
    expect(web.requests).toHaveLength(fetched);
  });
});
