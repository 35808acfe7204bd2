import { build } from "esbuild";
import { test } from "vitest";
import { expectIndexStore, useIndexStore } from "../kernel/ports/index-store.contract.js";
import { inBrowser } from "../support/browser.js";
import { vaultWith } from "../support/vault.js";

inBrowser("the plugin's index store", (start) => {
  test("segments in IndexedDB are listed, read by range and removed", async () => {
    const { page } = await start(await vaultWith(), { waitsToLoad: true });
    const entryPoints = ["obsidian-plugin/engine/app/segment-database.ts"];
    const { outputFiles } = await build({ entryPoints, bundle: true, globalName: "adapter", write: false });
    await page.addScriptTag({ content: outputFiles[0].text });

    expectIndexStore(await page.evaluate(`(${useIndexStore})(() => new adapter.SegmentDatabase("test", true))`));
  });
});
