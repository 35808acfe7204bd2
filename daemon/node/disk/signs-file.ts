import { closeSync, fstatSync, openSync, readvSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { columnsFor, type SignColumns, SignTable } from "../../core/recall/sign-table.js";
import { signWordsFor } from "../../core/recall/signs.js";
import { replaceInParts } from "./replace-in-parts.js";

/** Increase this when the layout changes. Numbers are in the machine's byte order, so this also reveals another order. */
const FORMAT = 1;

/** A copy of the table for the first `recordCount` records of one vector file, so that opening need not read them. */
export interface SavedSigns {
  table: SignTable;
  recordCount: number;
  inode: number;
}

type Head = [format: number, rows: number, recordCount: number, inode: number];
const HEAD_LENGTH = 4;

function partsOf({ hashes, places, signs }: SignColumns, rows: number, dimensions: number): NodeJS.TypedArray[] {
  return [hashes.subarray(0, rows), places.subarray(0, rows), signs.subarray(0, rows * signWordsFor(dimensions))];
}

const checksumOf = (parts: NodeJS.TypedArray[]) => parts.reduce((sum, part) => crc32(part, sum), 0);

export function writeSignsFile(file: string, { table, recordCount, inode }: SavedSigns): void {
  const head: Head = [FORMAT, table.rowCount, recordCount, inode];
  const parts = [Float64Array.from(head), ...partsOf(table.columns, table.rowCount, table.dimensions)];
  replaceInParts(file, (descriptor) => {
    for (const part of [...parts, Uint32Array.of(checksumOf(parts))]) writeFileSync(descriptor, part);
  });
}

/** Gives nothing if the file is missing or damaged. The bytes are read straight into the table's arrays. */
export function readSignsFile(file: string, dimensions: number): SavedSigns | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    const [head, checksum] = [new Float64Array(HEAD_LENGTH), new Uint32Array(1)];
    readvSync(descriptor, [head]);
    const [format, rows, recordCount, inode] = [...head] as Head;
    if (format !== FORMAT || !(rows > 0 && rows < fstatSync(descriptor).size)) return undefined;
    const columns = columnsFor(rows, dimensions);
    const parts = partsOf(columns, rows, dimensions);
    readvSync(descriptor, [...parts, checksum]);
    if (checksum[0] !== checksumOf([head, ...parts])) return undefined;
    return { table: new SignTable(dimensions, columns, rows), recordCount, inode };
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
