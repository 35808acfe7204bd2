import { Events, FileSystemAdapter } from "obsidian-test-mocks/obsidian";
import { LinkResolver, nameKey } from "../../../daemon/core/links/resolver.js";

export async function call(...request) {
  const { output, problem } = await (await fetch("/call", { method: "POST", body: JSON.stringify(request) })).json();
  if (problem) throw new Error(problem);
  return output;
}

let batch;

/** Reads that are asked for together share one request, or a large vault would measure HTTP and little else. */
async function readInBatch(path) {
  if (!batch) {
    const paths = [];
    batch = { paths, texts: Promise.resolve().then(() => ((batch = undefined), call("readAll", paths))) };
  }
  const [at, { texts }] = [batch.paths.push(path) - 1, batch];
  return (await texts)[at] ?? Promise.reject(new Error(`${path} has gone`));
}

/** A real folder, with the events that Obsidian gives when it changes. */
export class Vault extends Events {
  configDir = ".obsidian";
  namesakes = new Map();
  resolver = new LinkResolver((key) => [...(this.namesakes.get(key) ?? [])]);
  files = new Map();
  folders = new Map();
  reads = 0;

  async start(root) {
    this.adapter = Object.assign(FileSystemAdapter.create__(root), {
      exists: async (path) => Boolean(await call("stat", path)),
      read: (path) => call("read", path),
      remove: (path) => call("remove", path),
      async list(folder) {
        const entries = await call("list", folder);
        const paths = (isWanted) => entries.filter(({ isFolder }) => isFolder === isWanted).map(({ path }) => path);
        return { files: paths(false), folders: paths(true) };
      },
    });
    const events = new EventSource("/events");
    events.onmessage = ({ data }) => this.notice(JSON.parse(data));
    await new Promise((resolve) => (events.onopen = resolve));
    for (const entry of await call("tree", "")) this.notice(entry);
  }

  notice({ path, isFolder, stat }) {
    const known = this.files.get(path);
    if (isFolder) return void this.folders.set(path, { path });
    if (!stat) {
      this.folders.delete(path);
      this.files.delete(path);
      this.namesakes.get(nameKey(path))?.delete(path);
      if (known) this.trigger("delete", known);
    } else if (!known) {
      const [, basename, extension] = /([^/]*?)(?:\.([^./]*))?$/.exec(path);
      this.files.set(path, { path, basename, extension, stat });
      this.namesakes.set(nameKey(path), (this.namesakes.get(nameKey(path)) ?? new Set()).add(path));
      this.trigger("create", this.files.get(path));
    } else if (JSON.stringify(known.stat) !== JSON.stringify(stat)) {
      this.trigger("modify", Object.assign(known, { stat }));
    }
    return this.files.get(path);
  }

  getFiles = () => [...this.files.values()];
  getAllFolders = () => [...this.folders.values()];
  getFileByPath = (path) => this.files.get(path) ?? null;
  getFolderByPath = (path) => this.folders.get(path) ?? null;
  read = ({ path }) => (this.reads++, readInBatch(path));
  cachedRead = ({ path }) => call("read", path);
  createFolder = (path) => call("mkdir", path);
  create = async (path, text) => this.notice(await call("write", path, text, "wx"));
  modify = async ({ path }, text) => this.notice(await call("write", path, text, "w"));
}

export function linksOf(vault) {
  const getFirstLinkpathDest = (target, from) => vault.getFileByPath(vault.resolver.resolve(target, from));
  const fileManager = {
    usesMarkdownLinks: false,
    generateMarkdownLink(file, _from, subpath = "", alias = "") {
      const name = (vault.resolver.named(file.path).length > 1 ? file.path : file.path.split("/").at(-1)).replace(
        /\.md$/,
        "",
      );
      const address = `${name}${file.extension === "md" ? ".md" : ""}${subpath}`.replaceAll(" ", "%20");
      return fileManager.usesMarkdownLinks
        ? `[${alias || file.basename}](${address})`
        : `[[${name}${subpath}${alias && `|${alias}`}]]`;
    },
  };
  return { fileManager, metadataCache: { getFirstLinkpathDest, resolvedLinks: {} } };
}
