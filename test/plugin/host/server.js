// The stand-in app's native half: it serves the page, a real folder as the vault, requests and Node workers.
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { basename, extname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { watch } from "chokidar";
import { build } from "esbuild";
import { WebSocketServer } from "ws";
import { findBlindly } from "./adapter.js";
import { decode, encode } from "./wire.js";

const PAGE = `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<link rel="stylesheet" href="/app.css"><body><script type="module" src="/app.js"></script>`;
const TYPES = { ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css" };
const READS = new Set(["exists", "stat", "list", "read", "readBinary"]);

const isHidden = (path) => /(^|\/)\./.test(path);

let bundled;
const bundle = () =>
  (bundled ??= build({
    entryPoints: ["app.js", "bridge.js"].map((name) => fileURLToPath(new URL(name, import.meta.url))),
    bundle: true,
    format: "esm",
    outdir: "/",
    write: false,
    logLevel: "error",
  }).then(({ outputFiles }) => new Map(outputFiles.map(({ path, contents }) => [`/${basename(path)}`, contents]))));

function entryAt(root, path) {
  const stats = existsSync(join(root, path)) && statSync(join(root, path), { throwIfNoEntry: false });
  if (!stats) return { path };
  const [ctime, mtime] = [stats.birthtimeMs, stats.mtimeMs].map(Math.round);
  return { path, isFolder: stats.isDirectory(), stat: { ctime, mtime, size: stats.size } };
}

const treeOf = (root, folder = "") =>
  readdirSync(join(root, folder))
    .filter((name) => !isHidden(name))
    .map((name) => entryAt(root, folder + name))
    .flatMap((entry) => (entry.isFolder ? [entry, ...treeOf(root, `${entry.path}/`)] : entry));

/** `run()` gives what belongs to this run of the app: its `adapter`, `env` and options. */
export async function serve(root, { run, network, processes }) {
  const [assets, pages] = [await bundle(), new Set()];
  const pathOf = (file) => relative(root, file).split(sep).join("/");
  const tell = (...event) => pages.forEach((send) => send({ event }));

  function contentOf(pathname) {
    const name = basename(pathname);
    if (pathname.startsWith("/plugin/")) {
      return readFileSync(join(run().pluginFolder ?? join(root, ".obsidian/plugins/notewell"), name));
    }
    if (!name.startsWith("pdf.")) return assets.get(pathname) ?? PAGE;
    return readFileSync(createRequire(import.meta.url).resolve(`pdfjs-dist/legacy/build/${name}`));
  }

  /** The vault hears of the app's own write before the call returns. */
  async function onDisk({ adapter, caseBlind }, name, input) {
    if (READS.has(name)) return adapter[name](...input);
    const actual = (path) => (caseBlind ? pathOf(findBlindly(root, path)) : path);
    const from = actual(input[0]);
    const output = await adapter[name](...input);
    const paths = name === "rename" || name === "copy" ? [from, actual(input[1])] : [from];
    if (name === "rename" && !paths.some(isHidden)) tell("renamed", ...paths);
    for (const path of paths.filter((each) => !isHidden(each))) {
      tell("changed", { ...entryAt(root, path), isWritten: /^(write|append)/.test(name) });
    }
    return output;
  }

  function servePage(socket, current) {
    // A killed app hears nothing more, and does nothing more.
    const send = (message) => current.adapter.device.isKilled() || socket.send(encode(message));
    const calls = { tree: () => treeOf(root), request: (request) => network.request(request) };
    pages.add(send);
    socket.on("close", () => pages.delete(send));
    socket.on("message", async (frame) => {
      if (current.adapter.device.isKilled()) return;
      const { id, name, input } = decode(frame);
      try {
        send({ id, output: await (calls[name]?.(...input) ?? onDisk(current, name, input)) });
      } catch ({ message }) {
        send({ id, problem: message });
      }
    });
  }

  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    response.writeHead(200, { "content-type": TYPES[extname(pathname)] ?? "text/html" }).end(contentOf(pathname));
  });
  const sockets = new WebSocketServer({ server, maxPayload: 0 }).on("connection", (socket, request) => {
    const { pathname, searchParams } = new URL(request.url, "http://localhost");
    socket.on("error", () => socket.terminate());
    if (pathname === "/page") servePage(socket, run());
    else if (!run().adapter.device.isKilled()) processes.start(socket, searchParams.get("name"), run().env);
  });
  const watcher = watch(root, { ignoreInitial: true, ignored: (file) => isHidden(pathOf(file)) });
  watcher.on("all", (_, file) => pathOf(file) && tell("changed", entryAt(root, pathOf(file))));
  await Promise.all([once(server.listen(0, "127.0.0.1"), "listening"), once(watcher, "ready")]);
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.closeAllConnections();
      server.close();
      return watcher.close();
    },
  };
}
