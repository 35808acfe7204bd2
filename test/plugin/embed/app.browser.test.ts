import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ProcessEmbedder } from "../../../daemon/node/embed/embedder.js";
import { readyFolderOf } from "../../../daemon/node/embed/model-cache.js";
import { onnxWasm, wasmFileIn } from "../../../scripts/onnx-wasm.js";
import { embedderContract } from "../../kernel/ports/embedder.contract.js";
import { listening } from "../../support/proxy.js";
import { TEST_MODEL } from "../../support/vault.js";
import { chromiumPath, launchBrowser } from "../host/serve.js";

const SLOW = { timeout: 480_000 };
const choice = {
  name: TEST_MODEL.NOTEWELL_MODEL,
  hub: process.env.HF_ENDPOINT ?? "https://huggingface.co",
  cacheFolder: process.env.TEST_MODEL_CACHE,
};

async function bundle(entry) {
  const options = { bundle: true, write: false, external: ["node:*"], plugins: [onnxWasm], logLevel: "error" };
  return (await build({ entryPoints: [entry], ...options })).outputFiles[0].text;
}

describe.skipIf(!chromiumPath)("search by meaning in a phone's app", () => {
  let browser, scripts;
  beforeAll(async () => {
    // The daemon's cache supplies the files that the test's own hub serves.
    const daemon = new ProcessEmbedder(choice, resolve("dist/embed-worker.js"));
    if (!daemon.downloadedModel()) await daemon.load().finally(() => daemon.unload());
    scripts = {
      page: await bundle("test/plugin/embed/page.js"),
      thread: await bundle("obsidian-plugin/engine/embed/main.ts"),
    };
    browser = await launchBrowser();
  }, SLOW.timeout);
  afterAll(() => browser?.close());

  async function phone() {
    const app = { starts: [], beforeThread: "", cutsAt: undefined };
    const hub = await listening(
      createServer((request, response) => {
        const file = /\/main\/(tokenizer\w*\.json|model\.onnx)$/.exec(request.url)?.[1];
        const cors = app.refusesPages
          ? {}
          : { "access-control-allow-origin": "*", "access-control-expose-headers": "etag" };
        if (!file) return void response.writeHead(404, cors).end();
        const whole = readFileSync(join(readyFolderOf(choice), file));
        const [start = 0, last = Infinity] = request.headers.range?.match(/\d+/g).map(Number) ?? [];
        const rest = whole.subarray(start, last + 1);
        if (request.headers.range) {
          response.setHeader("content-range", `bytes ${start}-${start + rest.length - 1}/${whole.length}`);
        }
        if (file === "model.onnx") app.starts.push(start);
        response.writeHead(request.headers.range ? 206 : 200, { ...cors, etag: '"1"', "content-length": rest.length });
        if (app.cutsAt < rest.length) response.write(rest.subarray(0, app.cutsAt));
        else response.end(rest);
      }),
    );
    const url = await listening(
      createServer((request, response) => {
        if (request.url === "/runtime.wasm") return void response.end(readFileSync(wasmFileIn(".")));
        const script = {
          "/page.js": scripts.page,
          "/thread.js": `${app.beforeThread};var threadPort = self;${scripts.thread}`,
        }[request.url];
        response.writeHead(200, { "content-type": `text/${script ? "javascript" : "html"}; charset=utf-8` });
        response.end(script ?? '<script src="/page.js"></script>');
      }),
    );
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    page.setDefaultTimeout(SLOW.timeout);
    await page.exposeFunction("send", async ({ url: address, headers }) => {
      const reply = await fetch(address, { headers });
      const body = Buffer.from(await reply.arrayBuffer());
      app.largestSent = Math.max(app.largestSent ?? 0, body.length);
      return { status: reply.status, headers: Object.fromEntries(reply.headers), body: body.toString("base64") };
    });
    /** Kills the app, if it runs, and starts it. */
    const restart = async (meaning = true) => {
      await page.goto(url);
      await page.evaluate((choices) => openVault(choices), { meaning, modelName: choice.name, modelSource: hub });
    };
    await restart();
    const meaning = () => page.evaluate(() => window.meaning());
    const catchUp = () => page.evaluate(() => semantic.catchUp()).then(meaning);
    const begin = () => page.evaluate(() => void semantic.catchUp());
    return Object.assign(app, { page, restart, meaning, catchUp, begin });
  }

  embedderContract(async () => {
    const { page, catchUp } = await phone();
    const outcome = await catchUp();
    expect(outcome, outcome).toBe("ready");
    const model = await page.evaluate(() => semantic.embedder.downloadedModel());
    let call;
    return {
      downloadedModel: () => model,
      // The call is sent a moment later, so that an `unload` that follows it at once does so in the page too.
      embed: (texts, role) =>
        Promise.resolve((call = { texts, role })).then((given) =>
          page.evaluate(async ({ texts, role, unloads }) => {
            const vectors = semantic.embedder.embed(texts, role);
            if (unloads) semantic.embedder.unload();
            return (await vectors).map((vector) => [...vector]);
          }, given),
        ),
      unload: () => void (call.unloads = true),
    };
  }, SLOW);

  test("a download outlives a kill, is not repeated, and comes back after the system removes it", SLOW, async () => {
    const app = Object.assign(await phone(), { cutsAt: 15_000_000 });
    await app.begin();
    await app.page.waitForFunction(() => semantic.status().progress?.done > 15_000_000);
    app.cutsAt = undefined;

    await app.restart();
    expect(await app.catchUp()).toBe("ready");
    await app.restart();
    expect([await app.catchUp(), await app.page.evaluate(() => workers.size)]).toEqual(["ready", 0]);
    expect(app.starts.map((start) => start > 4_000_000)).toEqual([false, true]);

    await app.page.evaluate(() => semantic.embedder.database.store("readwrite", (files) => void files.clear()));
    await app.page.evaluate(() => semantic.embedQuery(["bread"]));
    expect(await app.meaning()).toMatch(/^off .*removed it to free space/);
    expect([await app.catchUp(), app.starts.length]).toEqual(["ready", 3]);
  });

  test("a mirror that refuses a page's requests is read through the app, a piece at a time", SLOW, async () => {
    const app = Object.assign(await phone(), { refusesPages: true });

    expect([await app.catchUp(), app.largestSent]).toEqual(["ready", 4 * 1024 * 1024]);
  });

  test("after a crash while loading, it stays off until it is turned off and on", SLOW, async () => {
    const app = Object.assign(await phone(), { beforeThread: "WebAssembly.instantiate = () => new Promise(() => {})" });
    await app.begin();
    await app.page.waitForFunction(() => workers.size > 0);
    app.beforeThread = "";

    for (let starts = 0; starts < 2; starts++) {
      await app.restart();
      expect(await app.catchUp()).toMatch(/^off the app closed while it was loading.*off and on/);
    }
    await app.restart(false);
    expect([await app.catchUp(), app.starts]).toEqual(["off it is turned off in Notewell's settings", []]);
    await app.restart();
    expect(await app.catchUp()).toBe("ready");
  });

  test("a phone that refuses the runtime its memory downloads nothing, and says why", SLOW, async () => {
    const app = await phone();
    app.beforeThread = `WebAssembly.Memory = new Proxy(WebAssembly.Memory, { construct(Memory, [limits]) {
      if (limits.shared) throw new RangeError("no room for " + limits.maximum / 16 + " MiB");
      return new Memory(limits);
    } })`;

    expect(await app.catchUp()).toMatch(/^off .*no room for 512 MiB.*off and on/);
    await app.restart();
    expect([await app.catchUp(), app.starts]).toEqual([expect.stringMatching(/^off .*no room/), []]);
  });

  test("vectors outlive the app, unless they were dropped or are another model's", SLOW, async () => {
    const { page, restart } = await phone();
    const inStore = async (id, work) => {
      await restart(false);
      await page.evaluate(async (model) => void (window.store = (await vectorDatabase("test"))(model)), {
        id,
        dimensions: 2,
      });
      const result = await page.evaluate(work);
      // A read waits for the writes before it.
      await page.evaluate(() => vectorDatabase("test").then(() => undefined));
      return result;
    };
    await inStore("a", () => {
      for (let hash = 1; hash <= 300; hash++) store.add(hash, pack(Float32Array.of(hash % 2, 1 - (hash % 2))));
    });
    const read = () => [store.vectors.size, Math.round(store.vectors.similarity(7, Float32Array.of(1, 0)))];

    expect([await inStore("a", read), await inStore("a", read)]).toEqual([
      [300, 1],
      [300, 1],
    ]);
    await inStore("a", () => store.keepOnly(new Set([7, 8])));
    expect([await inStore("a", read), await inStore("b", read)]).toEqual([
      [2, 1],
      [0, 0],
    ]);
  });
});
