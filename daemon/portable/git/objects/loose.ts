import { unzlibSync } from "fflate";
import type { Storage } from "../../storage.js";
import { type GitObject, isId, type ObjectType, textOf } from "./ids.js";

// Other git programs keep each new object in a file of its own. The built-in git only reads these.

export const loosePath = (id: string) => `objects/${id.slice(0, 2)}/${id.slice(2)}`;

export function parseLoose(stored: Uint8Array): GitObject {
  const bytes = unzlibSync(stored);
  const end = bytes.indexOf(0);
  return { type: textOf(bytes.subarray(0, end)).split(" ")[0] as ObjectType, bytes: bytes.subarray(end + 1) };
}

/** Lists the loose objects, or only those that share a folder with one of the ids. */
export async function listLoose(storage: Storage, near?: string[]): Promise<Set<string>> {
  const wanted = near && new Set(near.map((id) => id.slice(0, 2)));
  const found = new Set<string>();
  for (const folder of (await storage.list("objects")).folders) {
    if (folder.length !== 2 || wanted?.has(folder) === false) continue;
    for (const name of (await storage.list(`objects/${folder}`)).files) {
      if (isId(folder + name)) found.add(folder + name);
    }
  }
  return found;
}
