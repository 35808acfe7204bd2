import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { inBrowser } from "../../support/browser.js";
import { folderWith, TEST_MODEL } from "../../support/vault.js";

const SLOW = { timeout: 480_000 };
const NOTES = {
  "Garage.md": "The mechanic replaced the brake pads and changed the engine oil.",
  "Supper.md": "Simmer the lentils with onions and cumin until soft.",
};

inBrowser("search by meaning on a computer", (start) => {
  test("the plugin fetches the model and embeds, and the command line repeats neither", SLOW, async () => {
    const vault = folderWith(NOTES, { env: TEST_MODEL });
    vault.env.NOTEWELL_MODEL_CACHE = vault.file("../models");
    const app = await start(vault, { pluginFolder: "dist/plugin", choices: { history: true, meaning: true } });
    const vectorFiles = () =>
      (vault.exists(".notewell/cache") ? readdirSync(vault.file(".notewell/cache")) : [])
        .filter((name) => name.startsWith("vectors"))
        .map((name) => readFileSync(vault.file(`.notewell/cache/${name}`)));
    await expect.poll(() => vectorFiles()[0]?.length, SLOW).toBeGreaterThan(0);
    await app.quit();
    const [embeddedByPlugin] = vectorFiles();

    vault.env.HF_ENDPOINT = "no hub";
    const { paths } = vault.open();

    expect((await paths("car repair", { routes: ["semantic"] }))[0]).toBe("Garage.md");
    expect(vectorFiles().map((file) => file.subarray(0, embeddedByPlugin.length))).toEqual([embeddedByPlugin]);

    // Where the first screen is skipped, a model that is already here is used, unless the environment forbids it.
    for (const NOTEWELL_SEMANTIC of ["on", "off"]) {
      const { page, quit } = await start(vault, {
        pluginFolder: "dist/plugin",
        env: { ...vault.env, NOTEWELL_SEMANTIC },
      });
      const meaning = () => page.evaluate(() => window.host.plugin.children__[0].engine.state.choices?.meaning);
      await expect.poll(meaning).toBe(NOTEWELL_SEMANTIC === "on");
      await quit();
    }
  });
});
