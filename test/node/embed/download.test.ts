import { createHash, randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { expect, test } from "vitest";
import { MODEL_DOWNLOAD_MEGABYTES } from "../../../daemon/core/limits.js";
import { diskModelFiles } from "../../../daemon/node/embed/disk-model-files.js";
import { sourceOf } from "../../../daemon/node/embed/model-source.js";
import { prepareModel } from "../../../daemon/node/embed/prepare-model.js";
import { assemble } from "../../../daemon/portable/embed/assemble.js";
import { DEFAULT_MODEL } from "../../../daemon/portable/embed/default-model.js";
import { listening, proxyTo } from "../../support/proxy.js";
import { folderWith } from "../../support/vault.js";

const hash = (kind, ...parts) => parts.reduce((all, part) => all.update(part), createHash(kind)).digest("hex");
const WEIGHTS = randomBytes(10_000);

/** Like the real hub, it gives the checksum with a redirect to storage that has a tag of its own. */
async function hubWith(bytes, checksum = hash("sha256", bytes)) {
  const hub = { bytes, checksum, starts: [], sendsAtMost: [], ignoresRange: false, tagsOnlyHead: false };
  const storage = await listening(
    createServer((request, response) => {
      if (request.method === "HEAD") return void response.end();
      const isTagged = !hub.tagsOnlyHead || request.method === "HEAD";
      const start = hub.ignoresRange ? 0 : Number(/\d+/.exec(request.headers.range ?? "0")[0]);
      const [rest, most = Infinity] = [hub.bytes.subarray(start), hub.sendsAtMost.shift()];
      hub.starts.push(start);
      if (most === 0 || rest.length === 0) return void response.writeHead(most === 0 ? 503 : 416).end();
      response.writeHead(start > 0 ? 206 : 200, {
        ...(isTagged && { etag: `"${"0".repeat(64)}"` }),
        "content-length": rest.length,
        ...(start > 0 && { "content-range": `bytes ${start}-${hub.bytes.length - 1}/${hub.bytes.length}` }),
      });
      if (most >= rest.length) return void response.end(rest);
      // A broken connection drops what the client has not read yet, so it breaks only after that.
      response.write(rest.subarray(0, most));
      hub.onProgress = (done) => done === start + most && response.destroy();
    }),
  );
  const url = await listening(
    createServer((request, response) => {
      const isTagged = hub.checksum && (!hub.tagsOnlyHead || request.method === "HEAD");
      response.writeHead(302, { location: storage, ...(isTagged && { "x-linked-etag": `"${hub.checksum}"` }) }).end();
    }),
  );
  const { file } = folderWith();
  const totals = new Set();
  // The hub counts each file's bytes from its own start.
  const onDownload = (done, total) => (
    totals.add(total),
    hub.onProgress?.(done > WEIGHTS.length ? done % WEIGHTS.length : done)
  );
  const choice = { name: "owner/model", hub: url, cacheFolder: file("models") };
  const fetch = async (address = url, env = {}) => {
    const downloads = { folder: file("parts"), temporaryFolder: file("work"), env };
    return readFileSync(await sourceOf({ ...choice, hub: address }, downloads)("model.safetensors", onDownload));
  };
  const prepare = (name = choice.name) =>
    prepareModel(
      { ...choice, name },
      { env: {}, onDownload, assemble: (...given) => assemble({ files: diskModelFiles }, ...given) },
    );
  return Object.assign(hub, { url, choice, fetch, prepare, totals });
}

async function halfFetched() {
  const hub = await hubWith(WEIGHTS);
  hub.sendsAtMost.push(4000, 0);
  await expect(hub.fetch()).rejects.toThrow(/HTTP 503.*HF_ENDPOINT/);
  return Object.assign(hub, { starts: [], onProgress: undefined });
}

test("a download that breaks off goes on from where it stopped", async () => {
  const hub = await hubWith(WEIGHTS);
  hub.sendsAtMost.push(3000, 3000);
  expect([await hub.fetch(), hub.starts]).toEqual([WEIGHTS, [0, 2999, 5998]]);
});

test("a later try at the model fetches only what is missing, and leaves nothing behind once that is done", async () => {
  const hub = await hubWith(WEIGHTS);
  hub.sendsAtMost.push(Infinity, 4000, 0);
  await expect(hub.prepare()).rejects.toThrow("HTTP 503");
  hub.starts = [];

  await expect(hub.prepare()).rejects.toThrow(SyntaxError);
  expect(hub.starts.slice(0, 2)).toEqual([9999, 3999]);
  expect(readdirSync(hub.choice.cacheFolder)).toEqual([]);
});

test.each([12_000, 100])(
  "a file that was replaced by one of %d bytes is not joined to the old one's start",
  async (size) => {
    const hub = await halfFetched();
    const bytes = randomBytes(size);
    Object.assign(hub, { bytes, checksum: hash("sha256", bytes) });
    expect(await hub.fetch()).toEqual(bytes);
  },
);

test("with a mirror that gives the checksum only on HEAD, a download is still resumed and checked", async () => {
  const hub = await hubWith(WEIGHTS);
  hub.tagsOnlyHead = true;
  hub.sendsAtMost.push(4000);
  expect([await hub.fetch(), hub.starts]).toEqual([WEIGHTS, [0, 3999]]);

  hub.checksum = hash("sha256", "other bytes");
  await expect(hub.fetch()).rejects.toThrow("does not match its checksum");
});

test("a mirror that cannot resume sends the whole file again", async () => {
  const hub = Object.assign(await halfFetched(), { ignoresRange: true });
  expect(await hub.fetch()).toEqual(WEIGHTS);
});

test.each([hash("sha256", WEIGHTS), hash("sha1", "blob 10000\0", WEIGHTS)])(
  "bytes that do not match the checksum %s are refused and not kept",
  async (checksum) => {
    const hub = await hubWith(randomBytes(10_000), checksum);
    await expect(hub.fetch()).rejects.toThrow(/does not match its checksum.*HF_ENDPOINT/);
    hub.bytes = WEIGHTS;
    expect([await hub.fetch(), hub.starts]).toEqual([WEIGHTS, [0, 0]]);
  },
);

test("a mirror cannot replace the default model, whose whole size is known from the first byte", async () => {
  const hub = await hubWith(WEIGHTS);

  await expect(hub.prepare(DEFAULT_MODEL)).rejects.toThrow("is not the file that was published");
  expect([...hub.totals].map((total) => Math.round(total / 1e6))).toEqual([MODEL_DOWNLOAD_MEGABYTES]);
  expect(readdirSync(hub.choice.cacheFolder)).toEqual([]);
});

test("the storage's own tag is not taken for a checksum", async () => {
  expect(await (await hubWith(WEIGHTS, "")).fetch()).toEqual(WEIGHTS);
});

test("two daemons can fetch one file at once, also through a proxy", async () => {
  const hub = await halfFetched();
  const proxy = await proxyTo(hub.url);
  expect(await Promise.all([hub.fetch(), hub.fetch("http://hub.test", { HTTP_PROXY: proxy.url })])).toEqual([
    WEIGHTS,
    WEIGHTS,
  ]);
  expect(proxy.tunnels).toMatchObject([{ to: "hub.test:80" }]);
});
