// The plugin's `app/` runtime as a phone runs it, in Node and with no browser. Only Obsidian is stood in for.
import "fake-indexeddb/auto";
import { randomUUID } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { renderAll } from "../../daemon/core/i18n.js";
import { call, checkInput } from "../../daemon/engine/call.js";
import { connectRpc } from "../../daemon/kernel/rpc.js";
import { appRuntime } from "../../obsidian-plugin/engine/app/index.js";
import { appVault } from "../../obsidian-plugin/platform/app-vault.js";
import { dataAdapter } from "../plugin/host/adapter.js";

/** Obsidian's list of the visible files, which is always current here. An object stays with its file through renames. */
function vaultOn(root, adapter) {
  const known = new Map();
  const entryAt = (path) => {
    const stats = statSync(join(root, path));
    const key = `${stats.ino} ${stats.birthtimeMs}`;
    if (!known.has(key)) known.set(key, {});
    const stat = { size: stats.size, mtime: Math.round(stats.mtimeMs) };
    return Object.assign(known.get(key), { path, stat, isFolder: stats.isDirectory() });
  };
  const namesIn = (folder) => readdirSync(join(root, folder)).filter((name) => !name.startsWith("."));
  const below = (folder) =>
    namesIn(folder)
      .map((name) => entryAt(folder ? `${folder}/${name}` : name))
      .flatMap((entry) => [entry, ...(entry.isFolder ? below(entry.path) : [])]);
  const find = (path, isFolder) => {
    let entry = { path: "", isFolder: true };
    for (const name of path.split("/")) {
      if (!entry.isFolder || !namesIn(entry.path).includes(name)) return null;
      entry = entryAt(entry.path ? `${entry.path}/${name}` : name);
    }
    return entry.isFolder === isFolder ? entry : null;
  };
  /** Obsidian passes a new name through `normalizePath`, and refuses one that is taken. */
  const newName = (path) => {
    const name = path.replace(/[\u00a0\u202f]/g, " ").normalize("NFC");
    if (find(name, false) ?? find(name, true)) throw new Error("File already exists.");
    return name;
  };
  return {
    adapter,
    getFiles: () => below("").filter(({ isFolder }) => !isFolder),
    getAllFolders: () => below("").filter(({ isFolder }) => isFolder),
    getFileByPath: (path) => find(path, false),
    getFolderByPath: (path) => find(path, true),
    read: async ({ path }) => (await adapter.read(path)).replace(/^\uFEFF/, ""),
    process: ({ path }, change) => adapter.process(path, change),
    createFolder: (path) => adapter.mkdir(newName(path)),
    createBinary: async (path, data) => adapter.writeBinary(newName(path), data),
    modifyBinary: ({ path }, data) => adapter.writeBinary(path, data),
  };
}

/** As `requestUrl` does, it follows redirects and holds the whole reply. */
async function sendByFetch({ url, method, headers, body }) {
  const reply = await fetch(url, { method, headers, body });
  const bytes = new Uint8Array(await reply.arrayBuffer());
  return { status: reply.status, headers: Object.fromEntries(reply.headers), body: bytes };
}

/** Messages are copied and arrive later, as between a page and its worker. */
function connectTo(hostApi) {
  const receivers = [];
  const end = (side) => ({
    post: (packet) => Promise.resolve(structuredClone(packet)).then((copy) => receivers[1 - side](copy)),
    listen: (receive) => (receivers[side] = receive),
  });
  connectRpc(hostApi, end(0));
  return connectRpc({}, end(1));
}

const refuse = () => Promise.reject(new Error("This device starts no workers."));

/**
 * A phone that holds `folder`, which comes from `folderWith`. Its local storage, secrets and IndexedDB outlive each run
 * of the app. `send` stands in for the network, and `location` is where the app says that the vault is.
 */
export function appDevice(folder, { caseBlind = false, send = sendByFetch, location, isPhone = true } = {}) {
  const [localStorage, secrets, cache] = [new Map(), new Map(), `notewell-${randomUUID()}`];
  vi.stubGlobal("window", globalThis);
  onTestFinished(() => void vi.unstubAllGlobals());

  /** One run of the app, up to the point where the engine would open the vault. */
  function launch() {
    const adapter = dataAdapter(folder.root, { caseBlind });
    if (location) adapter.getFullPath = (path) => `${location}/${path}`;
    let isKilled = false;
    const host = connectTo({
      ...appVault({
        vault: vaultOn(folder.root, adapter),
        loadLocalStorage: (key) => JSON.parse(localStorage.get(key) ?? "null"),
        saveLocalStorage: (key, value) => void (isKilled || localStorage.set(key, JSON.stringify(value))),
      }),
      send: (request) => (isKilled ? Promise.reject(new Error("The app was killed.")) : send(request)),
      readSecret: (name) => secrets.get(name),
      writeSecret: (name, value) => void (isKilled || secrets.set(name, value)),
      stateChanged: () => undefined,
      statusChanged: () => undefined,
      unpack: refuse,
    });
    const options = { name: "vault", configDir: ".obsidian", language: "en", isPhone, cache };
    if (!isPhone) options.root = folder.root;
    return {
      deps: { host, options, threads: { start: refuse }, now: () => folder.clock.now },
      /** Counts the calls, and can freeze the app, or make files unreadable or offloaded. See `dataAdapter`. */
      disk: adapter.device,
      /** The nth write from now, and every call after it, fails. It resolves when that happens. */
      killAt: (nth, how) => adapter.device.killAt(nth, how).then((write) => ((isKilled = true), write)),
      kill() {
        isKilled = true;
        adapter.device.kill();
      },
      isKilled: () => isKilled,
    };
  }

  function use(run, runtime, vault) {
    const { engine } = vault;
    let closing;
    const close = () => (closing ??= engine.close().then(() => (run.isKilled() ? undefined : vault.save?.())));
    onTestFinished(() => (run.kill(), close().catch(() => undefined)));
    const operations = Object.fromEntries(
      Object.keys(engine.operations).map((name) => [
        name,
        async (input = {}) => renderAll(await call(engine.operations, name, checkInput(name, input)), "en"),
      ]),
    );
    return {
      ...operations,
      ...{ ...run, runtime, vault, engine, close },
      /** The `DeviceApi`, which holds the model's key and the sync token. */
      device: runtime.device,
      warnings: () => renderAll(engine.kernel.warnings.all(), "en"),
      skillNamed: (name) => engine.kernel.openView().skills().named(name),
      /** What the plugin does when Obsidian reports a change. */
      async reindex(path = "") {
        await vault.filesChanged([path]);
        await engine.indexer.settled();
      },
      runJobs: () => engine.kernel.scheduler.runJobs(),
      paths: async (query, options = {}) =>
        (await operations.recall({ query, ...options })).results.map(({ path }) => path),
      /** What the plugin does after a pause in typing. Gives the newest change's id. */
      async commitEdits() {
        await engine.kernel.writes.flush("commit");
        await engine.indexer.refresh();
        return (await operations.log({})).changes[0]?.id;
      },
    };
  }

  return {
    ...{ localStorage, secrets, cache, launch },

    /** Opens the vault with no background work, as `folder.open()` does. To kill the set-up, pass a `launch()`. */
    async open(choices = {}, run = launch()) {
      run.deps.options.choices = { history: true, meaning: false, ...choices };
      const runtime = await appRuntime(run.deps);
      const opened = use(run, runtime, await runtime.open(run.deps.options.choices));
      await opened.vault.setUp();
      return opened;
    },

    async openForSearch(run = launch()) {
      const runtime = await appRuntime(run.deps);
      return use(run, runtime, await runtime.openForSearch());
    },
  };
}
