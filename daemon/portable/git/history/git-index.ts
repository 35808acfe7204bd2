import { sha1 } from "@noble/hashes/legacy.js";
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import type { Entry } from "../../../core/merge/tree.js";
import { bytesOfName, nameOf } from "../objects/names.js";

// Git's index file. isomorphic-git reads only version 2, which has no flag for a file that is withheld.

const SIGNATURE = 0x44495243;
const [HEADER, MODE_AT, ID_AT, FLAGS_AT, ID_BYTES] = [12, 24, 40, 60, 20];
const [ASSUME_UNCHANGED, EXTENDED, STAGE, NAME_LENGTH] = [0x8000, 0x4000, 0x3000, 0xfff];
const SKIP_WORK_TREE = 0x4000;

export type Flag = "skip-worktree" | "assume-unchanged";

export interface GitIndex {
  entries: Map<string, Entry>;
  /** The files whose state on the disk git does not look at. */
  flags: Map<string, Flag>;
  isUnmerged: boolean;
  /** It has an extension that a reader must understand, as a split or sparse index does. */
  isUnusual: boolean;
}

/** Returns nothing for a damaged file. */
export function parseIndex(bytes: Uint8Array): GitIndex | undefined {
  const end = bytes.length - ID_BYTES;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (end < HEADER || view.getUint32(0) !== SIGNATURE) return undefined;
  const sum = bytesToHex(bytes.subarray(end));
  // `index.skipHash` leaves zeros.
  if (/[^0]/.test(sum) && sum !== bytesToHex(sha1(bytes.subarray(0, end)))) return undefined;
  const index: GitIndex = { entries: new Map(), flags: new Map(), isUnmerged: false, isUnusual: false };
  let [at, name]: [number, Uint8Array] = [HEADER, new Uint8Array()];
  for (let left = view.getUint32(8); left > 0; left--) {
    if (at + FLAGS_AT + 2 > end) return undefined;
    const [start, flags] = [at, view.getUint16(at + FLAGS_AT)];
    const extended = flags & EXTENDED ? view.getUint16(at + FLAGS_AT + 2) : 0;
    at += FLAGS_AT + (flags & EXTENDED ? 4 : 2);
    if (view.getUint32(4) === 4) {
      // Version 4 says how much of the previous name to drop.
      let dropped = bytes[at]! & 0x7f;
      while (bytes[at++]! & 0x80) dropped = ((dropped + 1) << 7) | (bytes[at]! & 0x7f);
      const rest = bytes.subarray(at, bytes.indexOf(0, at));
      name = Uint8Array.of(...name.subarray(0, name.length - dropped), ...rest);
      at += rest.length + 1;
    } else {
      name = bytes.subarray(at, bytes.indexOf(0, at));
      at = start + padded(at - start + name.length);
    }
    const path = nameOf(name);
    const id = bytesToHex(bytes.subarray(start + ID_AT, start + FLAGS_AT));
    index.entries.set(path, { mode: view.getUint32(start + MODE_AT).toString(8), id });
    if (flags & STAGE) index.isUnmerged = true;
    if (flags & ASSUME_UNCHANGED) index.flags.set(path, "assume-unchanged");
    if (extended & SKIP_WORK_TREE) index.flags.set(path, "skip-worktree");
  }
  for (; at + 8 <= end; at += 8 + view.getUint32(at + 4)) if (bytes[at]! > 0x5a) index.isUnusual = true;
  return index;
}

const padded = (length: number) => (length + 8) & ~7;

/** Old trees have modes such as 100664, which git's index never holds. */
export const indexModeOf = (mode: string) =>
  mode.startsWith("100") ? (parseInt(mode, 8) & 0o100 ? "100755" : "100644") : mode;

/** The entries carry no times or sizes, so git compares each file's content once, and can never miss an edit. */
export function indexBytes(entries: Map<string, Entry>, flags: Map<string, Flag>): Uint8Array {
  const rows = [...entries]
    .map(([path, entry]) => {
      const [name, flag] = [bytesOfName(path), flags.get(path)];
      const nameAt = FLAGS_AT + (flag === "skip-worktree" ? 4 : 2);
      return { entry, name, flag, nameAt, length: padded(nameAt + name.length) };
    })
    .sort((a, b) => compare(a.name, b.name));
  const bytes = new Uint8Array(rows.reduce((sum, { length }) => sum + length, HEADER + ID_BYTES));
  const view = new DataView(bytes.buffer);
  view.setUint32(0, SIGNATURE);
  view.setUint32(4, rows.some(({ flag }) => flag === "skip-worktree") ? 3 : 2);
  view.setUint32(8, rows.length);
  let at = HEADER;
  for (const { entry, name, flag, nameAt, length } of rows) {
    const bits = flag === "skip-worktree" ? EXTENDED : flag ? ASSUME_UNCHANGED : 0;
    view.setUint32(at + MODE_AT, parseInt(indexModeOf(entry.mode), 8));
    bytes.set(hexToBytes(entry.id), at + ID_AT);
    view.setUint16(at + FLAGS_AT, bits | Math.min(name.length, NAME_LENGTH));
    if (bits === EXTENDED) view.setUint16(at + FLAGS_AT + 2, SKIP_WORK_TREE);
    bytes.set(name, at + nameAt);
    at += length;
  }
  bytes.set(sha1(bytes.subarray(0, at)), at);
  return bytes;
}

function compare(a: Uint8Array, b: Uint8Array): number {
  for (let at = 0; at < a.length && at < b.length; at++) if (a[at] !== b[at]) return a[at]! - b[at]!;
  return a.length - b.length;
}
