import { expect, test } from "vitest";
import { inBrowser } from "../support/browser.js";
import { bareRemote, filesOf } from "../support/devices.js";
import { gitOverHttp } from "../support/git-servers.js";
import { claudeCodeLines, outside, RELEASE_TALK } from "../support/learning.js";
import { KEY, modelServer, raw, says } from "../support/model-server.js";
import { daemonOn } from "../support/program.js";
import { folderWith } from "../support/vault.js";
import { NOTES } from "./notes.js";

const SET_UP = { pluginFolder: "dist/plugin", choices: { history: true, meaning: false } };
const CONFIG = ".notewell/config.yaml";

inBrowser("the settings", (start) => {
  test("a model is connected, tested, capped, shared with a daemon and disconnected", async () => {
    const [vault, server] = [folderWith(NOTES), await modelServer()];
    const { page, command, press, sees, secrets, openSettings, setting } = await start(vault, SET_UP);
    await command("ask");
    await press("Set up the language model");
    await page.getByLabel("API key").fill("meant-for-another-service");
    await page.getByRole("combobox", { name: "Service" }).selectOption("other-anthropic");
    expect(await page.getByLabel("API key").inputValue()).toBe("");
    await page.getByLabel("Address").fill(server.url);
    await page.getByLabel("API key").fill(KEY);
    server.reply(raw({ status: 401, error: "bad key" }), says("OK"));
    await page.keyboard.press("Enter");
    await sees("refused the key (401)");
    await press("Test");
    await sees("The model answered.");
    expect(JSON.stringify(server.requests.at(-1).headers)).toContain(KEY);
    expect(JSON.stringify(await secrets())).toContain(KEY);
    expect(JSON.stringify(filesOf(vault))).not.toContain(KEY);

    await page.getByLabel("US dollars a day").fill("2");
    await page.keyboard.press("Enter");
    await sees("of $2.00 today", ".notewell-status");
    await page.keyboard.press("Escape");

    const daemon = await daemonOn(vault);
    await openSettings();
    await sees("A daemon has this vault, and the plugin works through it.");
    expect((await daemon.status()).learning.model).toBe(null);
    await press("Share keys with the daemon");
    await expect.poll(async () => (await daemon.status()).learning.dailyCap).toBe(2);
    await press("Disconnect");
    await setting("Language model").getByLabel("API key").waitFor();
    expect((await daemon.status()).learning.model).toBe(null);
  });

  test("under Obsidian Sync, a model's screen leads to confirming the private folders, and a refused key back to it", async () => {
    const server = await modelServer();
    const options = { ...SET_UP, screen: "phone", obsidianSync: true };
    const { page, command, press, sees } = await start(folderWith(NOTES), options);
    await command("model");
    await page.getByRole("combobox", { name: "Service" }).selectOption("other-anthropic");
    await page.getByLabel("Address").fill(server.url);
    await page.getByLabel("API key").fill(KEY);
    server.reply(says("OK"), raw({ status: 401, error: "bad key" }));
    await page.keyboard.press("Enter");
    await sees("The model answered.");
    await press("Check private folders");
    await press("This list is complete");
    await page.getByText("This list is complete").waitFor({ state: "detached" });
    await page.keyboard.press("Escape");

    await command("ask");
    await page.locator(".notewell-ask input").fill("Why do small teams decide faster?");
    await page.keyboard.press("Enter");
    await sees("refused the key (401)");
    await press("Set up the language model");
    await sees("Connected to", ".modal");
  });

  test("private folders, the digest's time, history and conversations are set with no file to edit", async () => {
    const vault = folderWith(NOTES);
    outside(vault, "talks/one.jsonl", claudeCodeLines(RELEASE_TALK));
    const { page, press, sees, openSettings, setting, restart } = await start(vault, SET_UP);
    await openSettings();
    await page.getByLabel("Add a folder").selectOption("Work");
    await press("Make it private");
    await sees("Agents and language models no longer see Work.");
    expect(vault.read(CONFIG)).toContain("such as [Journal, Work/People].\nprivateFolders: [Work]\n");
    await press("Stop keeping Work private");
    await sees("Work is no longer a private folder.");

    await page.getByLabel("Time of day").fill("07:45");
    await setting("Daily digest").getByRole("button", { name: "Save" }).click();
    await sees("The digest is written at 07:45");
    expect(vault.read(CONFIG)).toContain('digestAt: "07:45"');

    await page.getByLabel("Another folder of conversations").fill(vault.file("../agent/talks"));
    await press("Learn from it");
    await expect.poll(() => setting("Conversations to learn from").getByRole("checkbox").isChecked()).toBe(true);

    // The engine restarts for this choice, which must not take away what is being typed elsewhere.
    await page.getByLabel("Repository address").fill("https://half.typed");
    await page.getByLabel("Keep the history of my notes").uncheck();
    await sees("History is off on this device");
    expect(await page.getByLabel("Repository address").inputValue()).toBe("https://half.typed");
    await restart();
    await openSettings();
    expect(await page.getByLabel("Keep the history of my notes").isChecked()).toBe(false);
  });

  test("sync is set up from its page, and a pause is answered with no command", async () => {
    const [vault, remote] = [folderWith(NOTES), bareRemote()];
    const { address } = await gitOverHttp(remote);
    for (let at = 0; at < 12; at++) vault.write(`Old/${at}.md`, `Note number ${at}.\n`);
    const { page, command, press, sees } = await start(vault, SET_UP);
    await command("conflicts");
    await page.getByLabel("Repository address").fill(address.replace("//", "//me:token@"));
    await press("Connect and sync");
    await sees("Take the password or token out of the address");
    await page.getByLabel("Repository address").fill(address);
    await page.getByLabel("This repository is private").check();
    await press("Connect and sync");
    await sees("In sync", ".notewell-page");
    expect(remote.git("ls-tree", "-r", "--name-only", "HEAD")).toContain("Draft.md");

    vault.remove("Old");
    await press("Sync now");
    await sees("To get them back: “Get the files back”");
    await press("Get the files back");
    await expect.poll(() => vault.list("Old")).toHaveLength(12);
  });

  test("every setting fits a phone, in Chinese, and can be touched", async () => {
    const options = { ...SET_UP, screen: "phone", language: "zh" };
    const { page, sees, openSettings, fitsScreen } = await start(folderWith(NOTES), options);
    await openSettings();
    for (const text of ["设为私密", "连接并同步", "本设备不抓取订阅", "手机上没有智能体的文件夹"]) await sees(text);
    expect(await fitsScreen()).toBe(true);
    const heights = await page
      .locator(".notewell-setting :is(button, select, .notewell-check, .notewell-field input):visible")
      .evaluateAll((all) => all.map((el) => el.getBoundingClientRect().height));
    expect(Math.min(...heights)).toBeGreaterThanOrEqual(44);
    expect(await page.locator(".notewell-setting").allInnerTexts()).not.toContainEqual(
      expect.stringMatching(/notewell \w/),
    );
  });
});
