import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { inBrowser } from "../support/browser.js";
import { devicesSharing } from "../support/devices.js";
import { gitOverHttp } from "../support/git-servers.js";
import { pdfSaying } from "../support/pdf.js";
import { folderWith } from "../support/vault.js";
import { site } from "../support/web.js";
import { NOTES } from "./notes.js";

const NEW_USER = { pluginFolder: "dist/plugin", choices: undefined, storage: {} };
const SET_UP = { pluginFolder: "dist/plugin", choices: { history: true, meaning: false } };

inBrowser("the first screen", (start) => {
  test("it is shown once, nothing is written before its answer, and each screen leads back to it", async () => {
    const vault = folderWith(NOTES);
    const before = readdirSync(vault.root);
    const { page, open, command, press, sees, sources, restart } = await start(vault, NEW_USER);
    await sees("This adds a “Notewell” folder");
    // A key that was meant for a note answers nothing.
    await page.keyboard.press("Enter");
    await press("Not now");

    await restart();
    await open("Draft.md");
    await command("recall");
    await expect.poll(sources).toEqual(["Small teams", "Meetings"]);
    expect(await page.locator(".modal").count()).toBe(0);
    await command("memories");
    await sees("This needs Notewell to be set up");
    expect(readdirSync(vault.root)).toEqual(before);

    await page.locator(".notewell-page").getByRole("button", { name: "Set up Notewell" }).click();
    await page.getByLabel("Search by meaning (a 220 MB download)").uncheck();
    await page.locator(".modal").getByRole("button", { name: "Set up", exact: true }).click();
    await sees("Searching by words and links");
    await expect.poll(() => vault.exists(".git/HEAD") && vault.git("ls-files")).toContain("Notewell/Memory/MEMORY.md");
    expect(vault.tracked()).toContain("Draft.md");
  });

  test("its answer leads to material for the note that was written last", async () => {
    const vault = folderWith(NOTES);
    vault.write("Post.md", `${NOTES["Draft.md"]}\nEvery decision waits for a meeting.\n`);
    const { page, sources, text } = await start(vault, NEW_USER);
    await page.getByLabel("Search by meaning").uncheck();
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");

    await expect.poll(sources).toContain("Meetings");
    expect(await text()).toBe(vault.read("Post.md"));
  });

  test("the model is asked of the mirror that it names, and a failed download leads to that setting", async () => {
    const [vault, mirror] = [folderWith(NOTES), await site()];
    vault.env.NOTEWELL_MODEL_CACHE = vault.file("../models");
    const { page, sees } = await start(vault, NEW_USER);
    await page.getByText("If huggingface.co is blocked").click();
    await page.getByLabel("A mirror's address").fill("no address");
    await page.keyboard.press("Enter");
    await sees("Type an address that starts with", ".modal");
    await page.getByLabel("A mirror's address").fill(mirror.url);
    await page.keyboard.press("Enter");

    await page.locator(".notice-container").getByRole("button", { name: "Set up search by meaning" }).click();
    await sees("it has no tokenizer_config.json", ".modal");
    expect(mirror.asked()).toContainEqual(expect.stringContaining("tokenizer_config.json"));
    expect(await page.getByLabel("A mirror's address").inputValue()).toBe(mirror.url);
  });

  test("the engine starts while the app is still loading, writes nothing, and ends if the plugin is turned off", async () => {
    const vault = folderWith(NOTES);
    const before = readdirSync(vault.root);
    const { page, load, unload, processes } = await start(vault, { ...SET_UP, waitsToLoad: true });
    await page.evaluate(() => (window.host.app.workspace.isLayoutReady = false));
    await load();
    await expect.poll(() => processes().length).toBe(1);
    await unload();
    await expect.poll(() => processes().length).toBe(0);
    expect(readdirSync(vault.root)).toEqual(before);
  });

  test("a PDF is searched on a computer", async () => {
    const vault = folderWith({ ...NOTES, "Birds.pdf": pdfSaying("Waders.", "Grey herons stand still to hunt eels.") });
    const { page, command, sees } = await start(vault, SET_UP);
    await command("recall");
    const box = page.getByPlaceholder("Search your notes");
    await box.fill("grey herons");
    const search = () => box.press("Enter").then(() => page.locator(".notewell-panel").textContent());
    await expect.poll(search, { interval: 1000 }).toContain("stand still to hunt eels");
    await sees("PDF, page 2");
  });

  test("a phone joins a vault, after a wrong token is named", async () => {
    const { remote } = await devicesSharing(NOTES);
    remote.git("config", "uploadpack.allowFilter", "true");
    const { address, door } = await gitOverHttp(remote);
    door.login = "oauth2:right-token";
    const vault = folderWith();
    const { page, press, sees, fitsScreen } = await start(vault, { ...NEW_USER, screen: "phone", language: "zh" });
    expect(await page.getByLabel("语义搜索").isChecked()).toBe(false);
    await page.getByText("加入已在 git 上的仓库").tap();
    await page.getByLabel("远程仓库地址").fill(address);
    await page.getByLabel("访问令牌").fill("wrong-token");
    await press("完成设置");
    await sees("令牌", ".modal [role=alert]");
    expect(await fitsScreen()).toBe(true);

    await page.getByLabel("访问令牌").fill("right-token");
    await press("完成设置");
    await sees("已同步", ".notewell-page");
    expect(vault.read("Draft.md")).toBe(NOTES["Draft.md"]);
  });

  test("a phone that another program syncs is told so, and is not offered a second sync", async () => {
    const { page, sees } = await start(folderWith(NOTES), { ...NEW_USER, screen: "phone", obsidianSync: true });
    await sees("synced by Obsidian Sync. That goes on as before");
    expect(await page.getByText("Join a vault").count()).toBe(0);
  });

  test("a thought from a link outlives an app that is ended before it could save it", async () => {
    const vault = folderWith(NOTES);
    const { follow, device, restart, sees } = await start(vault, { ...NEW_USER, screen: "phone" });
    device().kill();
    void follow("obsidian://notewell?text=Herons%20stand%20still").catch(() => undefined);
    await restart();

    await sees("Kept “Herons stand still” in the Inbox.");
    await restart();
    expect(vault.list("Notewell/Inbox").map(vault.read)).toEqual([expect.stringContaining("Herons stand still")]);
  });

  test("with no model, a skill is made from the user's own words, unless they are private", async () => {
    const vault = folderWith({
      "Tea Brewing.md": "---\ntags: [tea]\n---\n1. Warm the pot.\n2. Steep.\n",
      "Journal/Monday.md": "A secret ritual.\n",
      ".notewell/config.yaml": "privateFolders: [Journal]\n",
    });
    const { page, open, command, press, sees } = await start(vault, SET_UP);
    await open("Tea Brewing.md");
    await command("learn-skill");
    await page.getByLabel("When to use it").fill("Use when making tea: any kind.");
    await page.keyboard.press("Enter");
    await sees("Yours · Not used yet");
    expect(vault.read("Notewell/Skills/tea-brewing/SKILL.md")).toContain("## Steps\n\n1. Warm the pot.\n2. Steep.\n");
    expect(await page.locator(".notewell-skill-bar .notewell-problem").count()).toBe(0);

    await open("Journal/Monday.md");
    await command("learn-skill");
    await page.getByLabel("Name").fill("Tea brewing");
    await page.getByLabel("When to use it").fill("Use on Mondays.");
    await press("Create the skill");
    await sees("There is a skill named tea-brewing already.");
    await page.getByLabel("Name").fill("晨间 Routine");
    await press("Create the skill");
    await sees("晨间-routine", ".notewell-skill-bar");
    expect(vault.read("Notewell/Skills/晨间-routine/SKILL.md")).not.toContain("secret");
  });
});
