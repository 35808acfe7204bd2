import { appendFileSync, closeSync, fstatSync, openSync, readSync } from "node:fs";
import { dirname, join } from "node:path";
import { identityOf, isMissing, makeFolder } from "../../../node/disk/files.js";
import type { LedgerPosition, TurnLedger } from "../platform.js";

export function turnLedger(stateFolder: () => string): TurnLedger {
  const file = () => join(stateFolder(), "learning", "archived-turns.txt");
  return {
    read: (after) => {
      try {
        return linesAfter(file(), after);
      } catch (error) {
        if (isMissing(error)) return { lines: [], isWhole: true, end: undefined };
        throw error;
      }
    },
    append: (lines) => {
      makeFolder(dirname(file()));
      appendFileSync(file(), `\n${lines.join("\n")}`);
    },
  };
}

function linesAfter(file: string, after: LedgerPosition | undefined): ReturnType<TurnLedger["read"]> {
  const descriptor = openSync(file, "r");
  try {
    const stats = fstatSync(descriptor);
    const identity = identityOf(stats);
    const start = after?.identity === identity && after.offset <= stats.size ? after.offset : 0;
    const bytes = Buffer.alloc(stats.size - start);
    const read = bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
    // The last line is read again next time, because another process may not have finished writing it.
    const offset = start + Math.max(0, read.lastIndexOf("\n"));
    return { lines: read.toString().split("\n"), isWhole: start === 0, end: { identity, offset } };
  } finally {
    closeSync(descriptor);
  }
}
