import { isUtf8 } from "node:buffer";
import { bytesOfName as plainBytesOf, nameOf } from "../../../portable/git/objects/names.js";

export const bytesOfName = (name: string) => Buffer.from(plainBytesOf(name));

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
