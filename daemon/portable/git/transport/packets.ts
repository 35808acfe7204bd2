import { bytesOf, joinBytes, textOf } from "../objects/ids.js";
import { cutShort } from "./failure.js";

/** Ends a message. */
export const FLUSH = 0;
/** Separates a command from its arguments. */
export const DELIMITER = 1;

export type Line = string | typeof FLUSH | typeof DELIMITER;

const hex = (length: number) => length.toString(16).padStart(4, "0");

/** Git's pkt-line format, in which each line starts with its length. */
export function packetsOf(lines: Line[]): Uint8Array {
  const packet = (line: Line) => (typeof line === "number" ? hex(line) : `${hex(bytesOf(line).length + 5)}${line}\n`);
  return bytesOf(lines.map(packet).join(""));
}

export interface Packets {
  lines: string[];
  /** The first side band, which carries a pack or a push's report. */
  data: Uint8Array;
  /** What the server's programs printed. */
  remarks: string;
  error: string | undefined;
  /** Whether it ends as a whole message does. */
  isWhole: boolean;
}

export function readPackets(bytes: Uint8Array): Packets {
  const lines: string[] = [];
  const bands: Uint8Array[][] = [[], [], []];
  let isWhole = false;
  for (let at = 0; at < bytes.length;) {
    const start = textOf(bytes.subarray(at, at + 4));
    // A server with no side bands sends the pack bare.
    if (start === "PACK") {
      bands[0]!.push(bytes.subarray(at));
      break;
    }
    const length = /^[\da-f]{4}$/i.test(start) ? Number.parseInt(start, 16) : Infinity;
    if (at + length > bytes.length) throw cutShort();
    if (length > 4) {
      const band = bands[bytes[at + 4]! - 1];
      if (band) band.push(bytes.subarray(at + 5, at + length));
      else lines.push(textOf(bytes.subarray(at + 4, at + length)).replace(/\n$/, ""));
    }
    isWhole = length === FLUSH;
    at += Math.max(length, 4);
  }
  const [data, remarks, error] = bands.map((band) => joinBytes(band));
  return {
    lines,
    isWhole,
    data: data!,
    remarks: textOf(remarks),
    error: lines.find((line) => line.startsWith("ERR "))?.slice(4) ?? (textOf(error) || undefined),
  };
}

/** A list that was cut between two lines would pass for one that lacks a branch. */
export function wholeLines({ lines, isWhole }: Packets): string[] {
  if (!isWhole) throw cutShort();
  return lines;
}
