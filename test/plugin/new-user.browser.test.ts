// Whole journeys, from the three release files and the first screen.
import { cpSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { inBrowser } from "../support/browser.js";
import { bareRemote, cloneOf, devicesSharing } from "../support/devices.js";
import { gitOverHttp } from "../support/git-servers.js";
import { claudeCodeLines, HAND_WRITTEN, outside } from "../support/learning.js";
import { KEY, modelServer, says } from "../support/model-server.js";
import { daemonOn, notewellJson } from "../support/program.js";
import { folderWith, TEST_MODEL } from "../support/vault.js";
import { NOTES } from "./notes.js";

const SLOW = { timeout: 480_000 };
const TOKEN = "a-token-for-this-repository";
const GARAGE = "The mechanic replaced the brake pads and changed the engine oil.\n";

function withPlugin(files, options = {}) {
  const vault = folderWith(files, options);
  cpSync("dist/plugin", vault.file(".obsidian/plugins/notewell"), { recursive: true });
  return vault;
}

function userOf(app) {
  const { page, command, press, sees } = app;
  return {
    async capture(text) {
      await command("capture");
      await page.keyboard.insertText(text);
      await page.locator(".modal").getByRole("button", { name: "Capture", exact: true }).click();
      await sees(`Captured “${text}”`, ".notice-container");
    },
    async connect(address) {
      await command("conflicts");
      await page.getByLabel("Repository address").fill(address);
      await page.getByLabel("Access token").fill(TOKEN);
      await page.getByLabel("This repository is private").check();
      await press("Connect and sync");
      await sees("In sync", ".notewell-page");
    },
    state: () => page.evaluate(() => window.host.plugin.children__[0].engine.state),
  };
}

async function remoteWithToken(remote) {
  remote.git("config", "uploadpack.allowFilter", "true");
  const served = await gitOverHttp(remote);
  served.door.login = `oauth2:${TOKEN}`;
  return served;
}

inBrowser("a new user", (start) => {
  test.each([
    ["with no git", false, "built-in"],
    ["with git", true, "system"],
  ])("on a computer %s recalls by meaning, captures, undoes, runs a skill and syncs", SLOW, async (_, git, used) => {
    const files = { ...NOTES, "Garage.md": GARAGE, "Notewell/Skills/brew/SKILL.md": HAND_WRITTEN };
    const [vault, remote, model] = [withPlugin(files, { env: TEST_MODEL }), bareRemote(), await modelServer()];
    const app = await start(vault, { git });
    const { page, open, command, press, sees } = app;
    const user = userOf(app);
    await page.locator(".modal").getByRole("button", { name: "Set up", exact: true }).click();
    await sees("Searching by words, meaning and links");
    expect(await user.state()).toMatchObject({ mode: "running", isComputer: true, git: used });

    vault.write("Errands.md", "```notewell\ncar repair\n```\n");
    const isEmbedded = () => page.evaluate(() => window.host.plugin.children__[0].status?.semantic);
    await expect.poll(isEmbedded, SLOW).toBe("ready");
    await open("Errands.md", "preview");
    await sees("brake pads", ".notewell-block");

    await user.capture("Herons stand still");
    await press("Undo");
    await expect.poll(() => vault.list("Notewell/Inbox")).toEqual([]);
    await user.capture("Kilns cool slowly");

    await command("model");
    await page.locator("select[name=service]").selectOption("other-anthropic");
    await page.getByLabel("Address", { exact: true }).fill(model.url);
    await page.getByLabel("API key").fill(KEY);
    model.reply(says("OK"), says("Steep it for two minutes."));
    await page.keyboard.press("Enter");
    await sees("The model answered.");
    await page.keyboard.press("Escape");
    await open("Kitchen/Sourdough.md");
    await command("run-skill");
    await sees("Brews green tea.", ".suggestion");
    await page.locator(".suggestion").getByText("Brews green tea.").click();
    await page.getByLabel("Anything to add").press("Enter");
    await sees("Steep it for two minutes.", ".modal");
    await page.keyboard.press("Escape");

    await user.connect((await remoteWithToken(remote)).address);
    const second = cloneOf(remote.root);
    const daemon = await daemonOn(second);
    expect(await daemon.paths("kilns")).toEqual([expect.stringContaining("Kilns cool slowly")]);
    second.write("Kitchen/Sourdough.md", "A sourdough starter wants rye.\n");
    expect((await daemon.request("/v1/sync", {})).body.state).toBe("synced");
    await press("Sync now");
    await expect.poll(() => vault.read("Kitchen/Sourdough.md")).toBe("A sourdough starter wants rye.\n");

    await app.quit();
    expect(vault.git("--no-optional-locks", "status", "--porcelain")).toBe("");
    vault.git("fsck", "--strict");
    const [head, later] = [vault.git("rev-parse", "HEAD"), vault.open()];
    expect((await later.status({})).history).toEqual({ waiting: [], leftOut: [] });
    await later.commitEdits();
    expect(vault.git("rev-parse", "HEAD")).toBe(head);
    expect(vault.read(".git/config")).not.toContain(TOKEN);
  });

  test("with no git, a conversation is learned from, and a daemon that starts later goes on from there", async () => {
    const vault = withPlugin(NOTES);
    const earlier = new Date(Date.now() - 3_600_000);
    const talk = claudeCodeLines(["Remember that deploys go out on Tuesdays.", { text: "Noted." }], { start: earlier });
    utimesSync(outside(vault, "talks/one.jsonl", talk), earlier, earlier);
    const app = await start(vault, { git: false, choices: { history: true, meaning: false } });
    await app.openSettings();
    await app.page.getByLabel("Another folder of conversations").fill(vault.file("../agent/talks"));
    await app.press("Learn from it");
    const learned = () => vault.list("Notewell/Memory").filter((path) => vault.read(path).includes("Tuesdays"));
    await expect.poll(learned).toHaveLength(1);

    const daemon = await daemonOn(vault);
    await notewellJson(vault, ["learn"]);

    expect((await daemon.status()).history.paused).toBeUndefined();
    expect([vault.list("Notewell/Conversations").length, learned().length]).toEqual([1, 1]);
    expect(vault.subjects().filter((subject) => /^(Adopt|Set up)/.test(subject))).toHaveLength(2);
  });

  test.each([
    ["who keeps no history", { git: true, choices: { history: false, meaning: false } }, false],
    [
      "with no git, whose vault lies in a larger repository,",
      { git: false, choices: { history: true, meaning: false } },
      true,
    ],
  ])("%s gets no .git, and can still undo", async (_, options, isNested) => {
    const vault = withPlugin(NOTES);
    if (isNested) vault.git("init", vault.base);
    const app = await start(vault, options);

    await userOf(app).capture("Herons stand still");
    await app.press("Undo");

    await expect.poll(() => vault.list("Notewell/Inbox")).toEqual([]);
    expect(vault.exists(".git")).toBe(false);
  });

  test("on a phone joins a vault, captures a thought offline, and finds it on the computer", async () => {
    const { remote, laptop } = await devicesSharing(NOTES);
    const { address, door } = await remoteWithToken(remote);
    const vault = withPlugin({});
    const app = await start(vault, { screen: "phone" });
    const { page, press, sees } = app;
    await page.getByText("Join a vault").tap();
    await page.getByLabel("Repository address").fill(address);
    await page.getByLabel("Access token").fill(TOKEN);
    await page.locator(".modal").getByRole("button", { name: "Set up", exact: true }).tap();
    await sees("In sync", ".notewell-page");

    door.isDown = true;
    await userOf(app).capture("Herons stand still");
    await press("Sync now");
    await sees("Offline", ".notewell-page");
    await app.restart();
    door.isDown = false;
    await app.hide();
    await app.show();

    await expect.poll(() => remote.git("log", "--format=%s")).toContain("Capture: Herons stand still");
    await laptop.sync();
    expect(await laptop.paths("herons")).toEqual([expect.stringContaining("Herons stand still")]);
    expect(laptop.subjects().filter((subject) => subject.includes("Herons"))).toHaveLength(1);
  });
});
