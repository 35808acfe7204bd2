import { symlinkSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { OPERATIONS } from "../../daemon/features/api.js";
import { bareRemote } from "../support/devices.js";
import { HAND_WRITTEN } from "../support/learning.js";
import { connected } from "../support/model-server.js";
import { daemonOn } from "../support/program.js";
import { connectFiles } from "../support/tools.js";
import { folderWith } from "../support/vault.js";
import { rss, site } from "../support/web.js";

function send({ url, token }, route, { headers = {}, method = "POST", body = "" }) {
  return new Promise((resolve, reject) => {
    const options = { method, agent: false, headers: { Authorization: `Bearer ${token}`, ...headers } };
    const sent = request(url + route, options, async (reply) =>
      resolve([reply.statusCode, (await json(reply)).error?.message]),
    );
    sent.on("error", reject).end(body);
  });
}

test("every operation answers as its schema says", async () => {
  const folder = folderWith({ "a.md": "A heron. [[b]] #Bird", "Notewell/Skills/brew/SKILL.md": HAND_WRITTEN });
  const daemon = await daemonOn(folder);
  const answered = [];
  const ask = async (name, body, search = "") => {
    const reply = await daemon.request(`/v1/${name}${search}`, body);
    answered.push(name);
    expect(OPERATIONS[name].output.parse(reply.body)).toEqual(reply.body);
    return reply.body;
  };

  await ask("status");
  await ask("recall", { query: "heron", limit: 1, routes: ["keyword"], exclude: [] });
  expect((await ask("ask", { question: "Where is the heron?" })).state).toBe("no-model");
  expect(await ask("links", undefined, "?path=a.md")).toMatchObject({ unresolved: ["b"], tags: ["bird"] });
  const { memory } = await ask("remember", { text: "Tea" });
  await ask("memory/edit", { id: memory, text: "Green tea" });
  await ask("memory/move", { id: memory, project: folder.root });
  expect((await ask("memory/list")).memories).toMatchObject([{ text: "Green tea", project: "vault" }]);
  await ask("forget", { id: memory });
  await ask("undo", { id: (await ask("capture", { text: "A thought" })).change });
  expect((await ask("log", undefined, "?limit=4")).changes).toHaveLength(4);
  await ask("learn", {});
  for (const name of ["skill/list", "skill/lint", "journey"]) await ask(name);
  for (const verb of ["show", "history", "diff"]) await ask(`skill/${verb}`, undefined, "?name=brew");
  await ask("skill/learn", { text: "How I brew tea" });
  for (const verb of ["run", "pin", "archive", "restore"]) await ask(`skill/${verb}`, { name: "brew" });
  const proposed = async (comment) => (await ask("skill/feedback", { name: "brew", comment })).learned[0].change;
  const [first, second] = [await proposed("Warm the pot first"), await proposed("Never add sugar")];
  expect((await ask("review")).proposals).toHaveLength(2);
  await ask("review/accept", { id: first });
  await ask("review/reject", { id: second });
  await ask("skill/compare", { name: "brew", requests: ["Make tea"] });
  await ask("skill/revert", { name: "brew" });
  await ask("skill/schedule", { name: "brew", cron: "0 8 1 1 *" });
  const web = await site({ "/feed": rss(["Herons"]) });
  await ask("feed/add", { url: `${web.url}/feed` });
  folder.write(
    "feeds.opml",
    `<opml version="2.0"><body><outline text="Other" xmlUrl="${web.url}/other"/></body></opml>`,
  );
  await ask("feed/import", { path: "feeds.opml" });
  await ask("feed/run", {});
  await ask("feed/digest");
  await ask("settings/private", { folder: "Journal" });
  await ask("settings/digest", { at: "off" });
  expect(await ask("settings/show")).toEqual({ privateFolders: ["Journal"], digestAt: "off" });
  await ask("feed/remove", { feed: (await ask("feed/list")).feeds[0].url });
  await ask("curate", {});
  await ask("unsaved", { editor: "test", paths: [] });
  await ask("agent/tool", { agent: "test", tool: "list_skills" });
  await ask("agent/context", {});
  await ask("skill/export", {});
  await ask("skill/accept", { name: "brew" });
  folder.write("CLAUDE.md", "- Use tabs.\n");
  await ask("import", { path: "CLAUDE.md" });
  folder.write("../skills/pour/SKILL.md", "---\nname: pour\ndescription: Pour tea\n---\n\nPour slowly.\n");
  await ask("skill/add", { source: folder.file("../skills") });
  await ask("skill/inspect", { name: "pour" });
  await ask("skill/update", {});
  await ask("skill/share", { name: "pour", to: folder.file("../team") });
  const { paths } = await ask("capture", { text: "Oolong wants cooler water", topic: "Tea" });
  await ask("topic/move", { path: paths.find((path) => path.includes("Oolong")), topic: "Leaves" });
  await ask("topic/rename", { from: "Leaves", to: "Drinks" });
  await ask("topic/merge", { from: "Tea", into: "Drinks" });
  await ask("topic/refresh", {});
  expect((await ask("topic/list")).topics).toHaveLength(1);
  await ask("resurface");
  folder.write("Birds.md", "[[Egret]] [[Stork]]");
  for (const name of ["Egret", "Stork"]) folder.write(`${name}.md`, `All about the ${name}.`);
  await ask("remember", { text: "Birds wade" });
  for (const name of ["Egret", "Stork"]) folder.rename(`${name}.md`, `${name}s.md`);
  await expect.poll(async () => (await ask("tidy")).findings).toHaveLength(2);
  const [egret, stork] = (await ask("tidy")).findings;
  await ask("tidy/apply", { id: egret.id });
  await ask("tidy/dismiss", { id: stork.id });
  await ask("guardian/install", { repository: "acme/widgets" });
  const opened = { ...folder, ...folder.open() };
  folder.clock.now = new Date();
  const served = await connectFiles(opened);
  const requests = ["a", "b"].map((name) => ({
    tool: "write_file",
    arguments: { path: join(served, name), content: "x" },
  }));
  await opened.engine.features.outside.service.submit(requests, { skill: "brew", note: "Birds.md" });
  const [wanted, unwanted] = (await ask("tool/waiting")).writes;
  expect((await ask("tool/approve", { id: wanted.id, digest: wanted.digest })).state).toBe("done");
  await ask("tool/decline", { id: unwanted.id });
  await ask("sync/remote", { address: bareRemote().root });
  folder.write("a (conflict 0123abc).md", "An egret.");
  await ask("sync", {});
  await ask("sync/resolve", { path: (await ask("sync/conflicts")).conflicts[0].path, keep: "first" });
  await ask("sync/runner", {});
  await ask("sync/fetch", { path: "a.md" });
  await connected(folder, { model: "glm-5" });
  expect((await ask("status")).learning.unpriced).toEqual(["glm-5"]);
  expect(await ask("model/price", { model: "glm-5", input: 1, output: 3 })).not.toHaveProperty("unpriced");
  expect([...new Set(answered)].sort()).toEqual(Object.keys(OPERATIONS).sort());
});

test("a wrong token, a foreign host and a bad request are each refused by name", async () => {
  const { card, status } = await daemonOn(folderWith());
  const huge = JSON.stringify({ query: "x".repeat(1024 * 1024) });
  const refusals = [
    ["/v1/status", { headers: { Authorization: "" } }, 401, /Bearer/],
    ["/v1/stop", { headers: { Authorization: `Bearer ${"x".repeat(card.token.length)}` } }, 401, /Bearer/],
    ["/v1/status", { headers: { Host: "example.com" } }, 403, /Host/],
    ["/v1/constructor", {}, 404, /no route/],
    ["/v1/remember?text=x", { method: "GET" }, 405, /takes POST/],
    ["/v1/recall", { body: "{" }, 400, /not valid JSON/],
    ["/v1/recall", { body: '{"query":" "}' }, 400, /"query" is empty/],
    ["/v1/recall", { body: '{"query":"a","routes":["magic"]}' }, 400, /routes/],
    ["/v1/remember", { body: '{"text":"a\\u0000b"}' }, 400, /not plain text/],
    ["/v1/recall", { body: huge }, 413, /1 MB/],
    ["/v1/recall", { body: huge, headers: { "Transfer-Encoding": "chunked" } }, 413, /1 MB/],
  ];

  for (const [route, options, code, message] of refusals) {
    expect(await send(card, route, options)).toEqual([code, expect.stringMatching(message)]);
  }
  expect(await status()).toMatchObject({ indexing: false });
});

test("no path leads out of the vault or into a dot-folder", async () => {
  const folder = folderWith({ "../outside/Secret.md": "#secret", ".trash/Old.md": "#old" });
  symlinkSync(folder.file("../outside"), folder.file("link"), "junction");
  const daemon = await daemonOn(folder);

  for (const path of [
    "../outside/Secret.md",
    "a\\..\\..\\outside\\Secret.md",
    folder.file("../outside/Secret.md"),
    "link/Secret.md",
    ".trash/Old.md",
    ".git/config",
  ]) {
    for (const route of ["links", "log"]) {
      expect((await daemon.request(`/v1/${route}`, { path })).status, `${route} ${path}`).toBe(403);
    }
  }
});
