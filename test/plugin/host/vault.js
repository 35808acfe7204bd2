import { Events } from "obsidian-test-mocks/obsidian";
import { LinkResolver, nameKey } from "../../../daemon/core/links/resolver.js";
import { call, disk } from "./connection.js";

const READS = "exists stat list read readBinary".split(" ");
const WRITES = "write writeBinary append appendBinary mkdir rmdir remove rename copy trashLocal trashSystem".split(" ");

/** Calls `adapter.js`. Writes take turns, which is all that makes `process` atomic. */
class Adapter {
  #root;
  #writing = Promise.resolve();

  constructor(root) {
    this.#root = root;
    for (const name of READS) this[name] = (...given) => call(name, ...given);
    for (const name of WRITES) this[name] = (...given) => this.#inTurn(() => call(name, ...given));
  }
  getName = () => this.#root.split(/[\\/]/).at(-1);
  getFullPath = (path) => (path ? `${this.#root}/${path}` : this.#root);
  process = (path, change, options) =>
    this.#inTurn(async () => {
      const before = await call("read", path);
      const after = change(before);
      if (after !== before) await call("write", path, after, options);
      return after;
    });
  #inTurn(work) {
    const done = this.#writing.then(work);
    this.#writing = done.catch(() => undefined);
    return done;
  }
}

export class CapacitorAdapter extends Adapter {}

export class FileSystemAdapter extends Adapter {
  getBasePath = () => this.getFullPath("");
}

export class TAbstractFile {
  constructor(vault, path) {
    Object.assign(this, { vault, path });
  }
  get name() {
    return this.path.split("/").at(-1);
  }
  get parent() {
    return this.path === "/" ? null : this.vault.getFolderByPath(this.path.split("/").slice(0, -1).join("/") || "/");
  }
}

export class TFile extends TAbstractFile {
  get basename() {
    return this.name.replace(/\.[^.]*$/, "");
  }
  get extension() {
    return /\.([^./]*)$/.exec(this.path)?.[1].toLowerCase() ?? "";
  }
}

export class TFolder extends TAbstractFile {
  isRoot = () => this.path === "/";
  get children() {
    return this.vault.getAllLoadedFiles().filter(({ parent }) => parent === this);
  }
}

const withoutMark = (text) => text.replace(/^\uFEFF/, "");

/** A real folder, with the events that Obsidian gives when it changes. It knows nothing of hidden files. */
export class Vault extends Events {
  configDir = ".obsidian";
  namesakes = new Map();
  resolver = new LinkResolver((key) => [...(this.namesakes.get(key) ?? [])]);
  files = new Map();
  folders = new Map([["/", new TFolder(this, "/")]]);
  reads = 0;

  async start(adapter) {
    this.adapter = adapter;
    disk.on("changed", (entry) => this.notice(entry));
    disk.on("renamed", (from, to) => this.noticeRename(from, to));
    for (const entry of await call("tree")) this.notice(entry);
  }

  /** `isWritten`: the app itself wrote the file, so it has changed even if its size and time have not. */
  notice({ path, isFolder, stat, isWritten }) {
    const known = this.getAbstractFileByPath(path);
    if (!stat) {
      for (const each of known ? this.within(known).reverse() : []) this.trigger("delete", this.forget(each));
    } else if (!known) {
      const parent = path.split("/").slice(0, -1).join("/");
      if (parent) this.notice({ path: parent, isFolder: true, stat });
      const made = isFolder ? new TFolder(this, path) : Object.assign(new TFile(this, path), { stat });
      this.trigger("create", this.remember(made));
    } else if (!isFolder && (isWritten || JSON.stringify(known.stat) !== JSON.stringify(stat))) {
      this.trigger("modify", Object.assign(known, { stat }));
    }
  }

  noticeRename(from, to) {
    const known = this.getAbstractFileByPath(from);
    for (const each of known ? this.within(known) : []) {
      const old = this.forget(each).path;
      each.path = to + old.slice(from.length);
      this.trigger("rename", this.remember(each), old);
    }
  }

  within(file) {
    const all = file instanceof TFolder ? this.getAllLoadedFiles() : [];
    return [file, ...all.filter(({ path }) => path.startsWith(`${file.path}/`))];
  }

  remember(file) {
    const { path } = file;
    if (file instanceof TFolder) return (this.folders.set(path, file), file);
    this.files.set(path, file);
    this.namesakes.set(nameKey(path), (this.namesakes.get(nameKey(path)) ?? new Set()).add(path));
    return file;
  }

  forget(file) {
    for (const known of [this.files, this.folders, this.namesakes.get(nameKey(file.path))]) known?.delete(file.path);
    return file;
  }

  async make(kind, path, write) {
    if (await this.adapter.exists(path)) throw new Error(`${kind} already exists.`);
    await write();
    return this.getAbstractFileByPath(path);
  }

  getName = () => this.adapter.getName();
  getRoot = () => this.folders.get("/");
  getFiles = () => [...this.files.values()];
  getMarkdownFiles = () => this.getFiles().filter(({ extension }) => extension === "md");
  getAllFolders = (withRoot = false) => [...this.folders.values()].slice(withRoot ? 0 : 1);
  getAllLoadedFiles = () => [...this.folders.values(), ...this.files.values()];
  getFileByPath = (path) => this.files.get(path) ?? null;
  getFolderByPath = (path) => this.folders.get(path) ?? null;
  getAbstractFileByPath = (path) => this.getFileByPath(path) ?? this.getFolderByPath(path);
  read = (file) => (this.reads++, this.cachedRead(file));
  cachedRead = ({ path }) => this.adapter.read(path).then(withoutMark);
  readBinary = ({ path }) => (this.reads++, this.adapter.readBinary(path));
  createFolder = (path) => this.make("Folder", path, () => this.adapter.mkdir(path));
  create = (path, ...given) => this.make("File", path, () => this.adapter.write(path, ...given));
  createBinary = (path, ...given) => this.make("File", path, () => this.adapter.writeBinary(path, ...given));
  copy = ({ path }, to) => this.make("File", to, () => this.adapter.copy(path, to));
  modify = ({ path }, ...given) => this.adapter.write(path, ...given);
  modifyBinary = ({ path }, ...given) => this.adapter.writeBinary(path, ...given);
  append = ({ path }, ...given) => this.adapter.append(path, ...given);
  process = ({ path }, ...given) => this.adapter.process(path, ...given);
  rename = ({ path }, to) => this.adapter.rename(path, to);
  trash = ({ path }) => this.adapter.trashLocal(path);
  delete = (file, isForced = false) =>
    file instanceof TFolder ? this.adapter.rmdir(file.path, isForced) : this.adapter.remove(file.path);
}

export function linksOf(vault) {
  const getFirstLinkpathDest = (target, from) => vault.getFileByPath(vault.resolver.resolve(target, from));
  const fileManager = {
    usesMarkdownLinks: false,
    trashFile: (file) => vault.trash(file),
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
