import { bytesOf } from "./ids.js";

/** In a name that is not UTF-8, each non-ASCII byte is stored as a lone surrogate, so that the name survives a merge. */
const STRAY_BYTE = 0xdc00;
const strictDecoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export const isUtf8Name = (name: string) => !/\p{Cs}/u.test(name);

export function nameOf(bytes: Uint8Array): string {
  try {
    return strictDecoder.decode(bytes);
  } catch {
    return String.fromCharCode(...[...bytes].map((byte) => (byte < 0x80 ? byte : STRAY_BYTE + byte)));
  }
}

export function bytesOfName(name: string): Uint8Array {
  return isUtf8Name(name) ? bytesOf(name) : Uint8Array.from([...name], (unit) => unit.charCodeAt(0) & 0xff);
}

/** A path is spelled as a whole, so one stray byte changes the spelling of its other parts too. */
export function pathIn(folder: string, name: string): string {
  if (folder === "") return name;
  const path = `${folder}/${name}`;
  return isUtf8Name(path) ? path : nameOf(Uint8Array.of(...bytesOfName(folder), 0x2f, ...bytesOfName(name)));
}

export const partsOf = (path: string) =>
  isUtf8Name(path) ? path.split("/") : path.split("/").map((part) => nameOf(bytesOfName(part)));
