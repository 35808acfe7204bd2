// Obsidian's DataAdapter on a real folder, with a phone's faults. The page calls it, and so can a test with no browser.
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";

const WRITES = new Set(
  "write writeBinary append appendBinary process mkdir rmdir remove rename copy trashLocal".split(" "),
);

const foldCase = (name) => name.normalize("NFC").toLowerCase();
const failure = (code, path) => Object.assign(new Error(`${code}: ${path}`), { code });

/** Finds each name along the path whatever its case, as the disks of iPhones and Macs do. */
export function findBlindly(root, path) {
  return path.split("/").reduce((folder, name) => {
    const isListed = fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory();
    return join(folder, (isListed && fs.readdirSync(folder).find((each) => foldCase(each) === foldCase(name))) || name);
  }, root);
}

/** The calls themselves. `put` is how each of them writes bytes, so that a write can be cut short. */
function callsOn({ root, caseBlind, unreadable, put }) {
  const file = (path) => {
    if (path === "" || path === "/") return root;
    if (/^\/|\/$|\/\/|(^|\/)\.\.?(\/|$)/.test(path)) throw new Error(`The path is not normalized: ${path}`);
    return caseBlind ? findBlindly(root, path) : join(root, path);
  };
  const stats = (path) => (fs.existsSync(file(path)) ? fs.statSync(file(path)) : undefined);
  const bytes = (path) => {
    if (unreadable.has(path)) throw failure("EIO", path);
    return fs.readFileSync(file(path));
  };
  const save = (flag, toBytes) => (path, data, options) => {
    put(file(path), toBytes(data), flag);
    if (options?.mtime) fs.utimesSync(file(path), new Date(), new Date(options.mtime));
  };
  const ofText = (text) => {
    if (typeof text !== "string") throw new TypeError("The data must be a string.");
    return Buffer.from(text);
  };
  const ofBinary = (data) => {
    if (ArrayBuffer.isView(data)) throw new TypeError("The data must be an ArrayBuffer, and not a view of one.");
    return Buffer.from(data);
  };
  const calls = {
    exists: (path, isExact) =>
      Boolean(stats(path)) && (!isExact || basename(findBlindly(root, path)) === basename(path)),
    stat(path) {
      const found = stats(path);
      if (!found) return null;
      const [ctime, mtime] = [found.birthtimeMs, found.mtimeMs].map(Math.round);
      return { type: found.isDirectory() ? "folder" : "file", ctime, mtime, size: found.size };
    },
    list(folder) {
      const prefix = file(folder) === root ? "" : `${folder}/`;
      const listed = { files: [], folders: [] };
      for (const entry of fs.readdirSync(file(folder), { withFileTypes: true })) {
        const isFolder = entry.isSymbolicLink() ? stats(prefix + entry.name)?.isDirectory() : entry.isDirectory();
        listed[isFolder ? "folders" : "files"].push(prefix + entry.name);
      }
      return listed;
    },
    read: (path) => bytes(path).toString(),
    readBinary: (path) => new Uint8Array(bytes(path)).buffer,
    write: save("w", ofText),
    writeBinary: save("w", ofBinary),
    append: save("a", ofText),
    appendBinary: save("a", ofBinary),
    process(path, change, options) {
      const before = calls.read(path);
      const after = change(before);
      if (after !== before) calls.write(path, after, options);
      return after;
    },
    mkdir: (path) => void fs.mkdirSync(file(path), { recursive: true }),
    rmdir(path, isRecursive) {
      if (isRecursive && stats(path)?.isDirectory()) fs.rmSync(file(path), { recursive: true });
      else fs.rmdirSync(file(path));
    },
    remove: (path) => fs.unlinkSync(file(path)),
    rename(from, to) {
      if (stats(to) && file(to) !== file(from)) throw new Error("Destination file already exists!");
      fs.renameSync(file(from), join(dirname(file(to)), basename(to)));
    },
    copy(from, to) {
      if (stats(to)) throw new Error("Destination file already exists!");
      if (stats(from)?.isDirectory()) fs.cpSync(file(from), file(to), { recursive: true });
      else put(file(to), bytes(from), "w");
    },
    trashSystem: () => false,
    trashLocal(path) {
      calls.mkdir(".trash");
      fs.renameSync(file(path), join(root, ".trash", basename(path)));
    },
  };
  return calls;
}

/**
 * Returns a DataAdapter. A write makes no missing folder, is not atomic, and a rename never replaces a file.
 * `delayMs` slows each call, and `caseBlind` makes names that differ only by case one file.
 * Its `device` is for the test, and is no part of Obsidian's API.
 */
export function dataAdapter(root, { delayMs = 0, caseBlind = false } = {}) {
  const unreadable = new Set();
  let [planned, frozen, isTearing, isKilled] = [undefined, undefined, false, false];
  const put = (file, bytes, flag) =>
    fs.writeFileSync(file, isTearing ? bytes.subarray(0, bytes.length >> 1) : bytes, { flag });
  const calls = callsOn({ root, caseBlind, unreadable, put });

  const plan = (nth, how) => new Promise((reached) => (planned = { at: device.writes + nth, reached, ...how }));
  const device = {
    /** How many calls were made in all, and how many of them could change the disk. */
    calls: 0,
    writes: 0,
    /** These files are listed, but reading one fails. */
    unreadable,
    /**
     * The nth write from now does not happen, or with `isTorn` leaves half of its bytes. That call and all later ones
     * are rejected, so the next run of the app needs a new adapter. Resolves to the call's name and path.
     */
    killAt: (nth, { isTorn = false } = {}) => plan(nth, { kills: true, isTorn }),
    /** The nth write from now, and every later call, waits for `thaw`. Resolves to the call's name and path. */
    freezeAt: (nth) => plan(nth, {}),
    /** Also cancels a planned freeze or kill. */
    thaw() {
      frozen?.thaw();
      frozen = planned = undefined;
    },
    isKilled: () => isKilled,
    kill() {
      isKilled = true;
      device.thaw();
    },
    /** As iCloud does, this leaves a hidden placeholder in the file's place. It returns the way to download it again. */
    offload(path) {
      const [file, placeholder] = [join(root, path), join(root, dirname(path), `.${basename(path)}.icloud`)];
      const [bytes, { atime, mtime }] = [fs.readFileSync(file), fs.statSync(file)];
      fs.writeFileSync(placeholder, "bplist00");
      fs.rmSync(file);
      return () => {
        fs.writeFileSync(file, bytes);
        fs.utimesSync(file, atime, mtime);
        fs.rmSync(placeholder);
      };
    },
  };

  function interrupt(name, given) {
    const { reached, kills, isTorn } = planned;
    planned = undefined;
    reached({ name, path: given[0] });
    if (kills) {
      isKilled = true;
      isTearing = isTorn && /^(write|append|process|copy)/.test(name);
      if (isTearing) calls[name](...given);
    } else {
      frozen = {};
      frozen.over = new Promise((thaw) => (frozen.thaw = thaw));
    }
  }

  async function run(name, given) {
    device.calls++;
    if (delayMs) await pause(delayMs);
    while (frozen) await frozen.over;
    if (!isKilled && WRITES.has(name) && ++device.writes === planned?.at) interrupt(name, given);
    while (frozen) await frozen.over;
    if (isKilled) throw new Error("The app was killed.");
    return calls[name](...given);
  }

  return {
    ...Object.fromEntries(Object.keys(calls).map((name) => [name, (...given) => run(name, given)])),
    getName: () => basename(root),
    getFullPath: (path) => join(root, path),
    device,
  };
}
