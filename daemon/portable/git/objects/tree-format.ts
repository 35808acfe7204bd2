import type { TreeEntry } from "../repository.js";
import { ID_BYTES, idAt } from "./ids.js";
import { damaged } from "./messages.js";
import { nameOf } from "./names.js";

/** As a tree stores it. The git program prints it with a zero in front. */
export const FOLDER_MODE = "40000";
const SLASH = 0x2f;

/** Steps through a tree's entries, and decodes only those that are asked for, because a folder may hold thousands. */
export class TreeCursor {
  start = 0;
  end = 0;
  private nameStart = 0;
  private mode = 0;

  constructor(readonly bytes: Uint8Array) {
    this.next();
  }

  get isDone(): boolean {
    return this.start >= this.bytes.length;
  }

  get isFolder(): boolean {
    return (this.mode & 0o170000) === 0o40000;
  }

  next(): void {
    const { bytes } = this;
    let at = (this.start = this.end);
    if (this.isDone) return;
    for (this.mode = 0; at < bytes.length && bytes[at] !== 0x20; at++) this.mode = this.mode * 8 + bytes[at]! - 0x30;
    this.nameStart = ++at;
    while (at < bytes.length && bytes[at] !== 0) at++;
    this.end = at + 1 + ID_BYTES;
    if (this.end > bytes.length) throw damaged("tree");
  }

  name(): string {
    return nameOf(this.bytes.subarray(this.nameStart, this.end - ID_BYTES - 1));
  }

  entry(): TreeEntry {
    // Early versions of git stored other permissions, which git now reads as one of these two.
    const isFile = (this.mode & 0o170000) === 0o100000;
    return {
      name: this.name(),
      mode: isFile ? (this.mode & 0o100 ? "100755" : "100644") : this.mode.toString(8),
      id: idAt(this.bytes, this.end - ID_BYTES),
    };
  }

  /** Git sorts a folder as if its name ended in a slash. */
  private sortByte(at: number): number {
    return this.bytes[this.nameStart + at] || (this.isFolder ? SLASH : 0);
  }

  /** Compares by name, in git's order. The end of a tree comes after every name. */
  compare(other: TreeCursor): number {
    if (this.isDone || other.isDone) return Number(this.isDone) - Number(other.isDone);
    for (let at = 0; ; at++) {
      const order = this.sortByte(at) - other.sortByte(at);
      if (order !== 0 || !this.bytes[this.nameStart + at]) return order;
    }
  }

  isSameAs(other: TreeCursor): boolean {
    const length = this.end - this.start;
    if (length !== other.end - other.start) return false;
    for (let at = 0; at < length; at++) if (this.bytes[this.start + at] !== other.bytes[other.start + at]) return false;
    return true;
  }

  hasName(name: Uint8Array): boolean {
    if (this.end - ID_BYTES - 1 - this.nameStart !== name.length) return false;
    for (let at = 0; at < name.length; at++) if (this.bytes[this.nameStart + at] !== name[at]) return false;
    return true;
  }
}

export function parseTree(bytes: Uint8Array): TreeEntry[] {
  const entries = [];
  for (const cursor = new TreeCursor(bytes); !cursor.isDone; cursor.next()) entries.push(cursor.entry());
  return entries;
}
