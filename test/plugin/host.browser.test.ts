import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { inBrowser } from "../support/browser.js";
import { folderWith } from "../support/vault.js";

/** A vault whose plugin is never loaded, since these tests are of the stand-in itself. */
const bareVault = (files = {}) =>
  folderWith({
    ...Object.fromEntries(
      ["main.js", "styles.css", "manifest.json"].map((name) => [`.obsidian/plugins/notewell/${name}`, ""]),
    ),
    ...files,
  });

/** Runs in the page. The worker answers one message with what `body` returns. */
function askWorker([body, message]) {
  const source = `onmessage = async ({ data }) => postMessage(await (async () => { ${body} })())`;
  const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  worker.postMessage({ message, bytes: new Float32Array([1.5]) });
  return new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
}
const FAILS = "const fails = async (work) => { try { await work(); return false } catch { return true } };";

inBrowser("the stand-in app", (start) => {
  test("a computer's worker has Node within Electron's limits, and ends with the page", async () => {
    const vault = bareVault();
    const { page, processes } = await start(vault, { waitsToLoad: true, git: false });
    const body = `${FAILS} return {
      home: require("node:os").homedir(), timer: typeof setTimeout(() => {}), number: data.bytes[0],
      hasDatabase: "indexedDB" in self, hasTiming: "markResourceTiming" in performance,
      refused: [
        await fails(() => require("yaml")),
        await fails(() => new (require("worker_threads").Worker)("", { eval: true })),
        await fails(() => require("child_process").fork("none")),
        await fails(() => require("child_process").execFileSync("git", ["version"])),
      ] }`;
    expect(await page.evaluate(askWorker, [body])).toEqual({
      ...{ home: vault.env.HOME, timer: "number", number: 1.5, hasDatabase: true, hasTiming: false },
      refused: [true, true, true, true],
    });
    expect(processes()).toHaveLength(1);
    await page.goto("about:blank");
    await expect.poll(() => processes().length).toBe(0);
  });

  test("a phone has no Node, refuses what the app refuses, and can die in a write", async () => {
    const vault = bareVault({ "Tea.md": "Green.", "Milk.md": "Oat." });
    const app = await start(vault, { screen: "phone", waitsToLoad: true, caseBlind: true, wasm: false });
    const { page } = app;
    const body = `${FAILS} return [typeof require, typeof Buffer, await fails(() => new WebAssembly.Memory({ initial: 1 }))]`;
    expect(await page.evaluate(askWorker, [body])).toEqual(["undefined", "undefined", true]);
    await app.closeDatabases();
    await app.evictDatabases();
    const seen = await page.evaluate(async () => {
      const [{ vault, secretStorage }, seen] = [window.host.app, []];
      for (const name of ["create", "modify", "rename"]) vault.on(name, ({ path }) => seen.push(`${name} ${path}`));
      await vault.adapter.write(".hidden", "");
      await vault.process(vault.getFileByPath("Tea.md"), (text) => `${text} Hot.`);
      await vault.create("tea.md", "").catch(({ message }) => seen.push(message));
      await vault.adapter.rename("Tea.md", "Milk.md").catch(({ message }) => seen.push(message));
      await vault.rename(vault.getFileByPath("Tea.md"), "Cha.md");
      secretStorage.setSecret("a-key", "kept");
      return seen;
    });
    expect(seen).toEqual([
      "modify Tea.md",
      "File already exists.",
      "Destination file already exists!",
      "rename Cha.md",
    ]);

    const killed = app.device().killAt(1, { isTorn: true });
    await page.evaluate(() => void window.host.app.vault.adapter.write("Milk.md", "Whole milk"));
    await killed;
    await app.restart();
    expect([vault.read("Cha.md"), vault.read("Milk.md")]).toEqual(["Green. Hot.", "Whole"]);
    expect(await app.secrets()).toEqual({ "a-key": "kept" });
  });

  test("requestUrl follows redirects and needs no CORS, which a worker's fetch does", async () => {
    const server = createServer(({ url }, response) => {
      if (url === "/moved") response.writeHead(302, { location: "/bytes" });
      if (url === "/open") response.writeHead(200, { "access-control-allow-origin": "*" });
      response.end(Buffer.from([0, 255]));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const url = `http://127.0.0.1:${server.address().port}`;
    const { page, network, restart } = await start(bareVault(), { waitsToLoad: true });
    const get = async (address) => [...new Uint8Array(await window.host.obsidian.requestUrl(address).arrayBuffer)];
    expect(await page.evaluate(get, `${url}/moved`)).toEqual([0, 255]);
    expect(network.received).toBe(2);
    const body = `${FAILS} return Promise.all(["/open", "/bytes"].map((path) => fails(() => fetch(data.message + path))))`;
    expect(await page.evaluate(askWorker, [body, url])).toEqual([false, true]);
    await restart({ node: false });
    expect(await page.evaluate(askWorker, [body, url])).toEqual([false, true]);
  });

  test("the settings window draws each kind of definition, and saves only valid values", async () => {
    const { page, openSettings, setting, sees, fitsScreen } = await start(bareVault(), {
      screen: "phone",
      waitsToLoad: true,
    });
    await page.evaluate(() => {
      const { app, obsidian } = window.host;
      const plugin = { manifest: { id: "notewell" }, settings: (window.saved = {}), saveData() {} };
      const tab = new obsidian.PluginSettingTab(app, plugin);
      const names = ["Green", "Black"];
      const kinds = "toggle dropdown textarea number slider file folder color secret".split(" ");
      const rows = kinds.map((type) => ({ name: type, control: { type, key: type, options: { a: "A" } } }));
      const validate = (text) => (text.includes(" ") ? "One word." : undefined);
      const onDelete = (at) => (names.splice(at, 1), tab.update());
      tab.getSettingDefinitions = () => [
        { type: "group", heading: "Controls", items: rows },
        { name: "Word", visible: () => Boolean(window.saved.toggle), control: { type: "text", key: "word", validate } },
        { type: "page", name: "Teas", items: [{ type: "list", onDelete, items: names.map((name) => ({ name })) }] },
      ];
      app.setting.addSettingTab(tab);
    });
    await openSettings();
    expect(await setting("Word").isVisible()).toBe(false);
    await setting("toggle").getByRole("checkbox").check();
    for (const text of ["tea", "two words"]) await setting("Word").getByRole("textbox").fill(text);
    await sees("One word.");
    expect(await page.evaluate(() => window.saved)).toEqual({ toggle: true, word: "tea" });
    expect(await fitsScreen()).toBe(true);
    await setting("Teas").tap();
    await setting("Green").getByLabel("Delete").tap();
    expect(await page.locator(".setting-item-name").allTextContents()).toEqual(["Black"]);
  });
});
