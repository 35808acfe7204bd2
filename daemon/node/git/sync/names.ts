import { isUtf8 } from "node:buffer";
import { isUtf8Name } from "../../../portable/git/checkout/names.js";

/** In a name that is not UTF-8, each non-ASCII byte is stored as a lone surrogate, so that the name survives a merge. */
const STRAY_BYTE = 0xdc00;

function nameOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return String.fromCharCode(...[...bytes].map((byte) => (byte < 0x80 ? byte : STRAY_BYTE + byte)));
}

export function bytesOfName(name: string): Buffer {
  if (isUtf8Name(name)) return Buffer.from(name);
  return Buffer.from([...name].map((unit) => unit.charCodeAt(0) & 0xff));
}

/** The fields of git's `-z` output. */
export function fieldsOf(output: Buffer): string[] {
  const fields = isUtf8(output)
    ? output.toString().split("\0")
    : output
        .toString("latin1")
        .split("\0")
        .map((field) => nameOf(Buffer.from(field, "latin1")));
  return fields.slice(0, -1);
}
