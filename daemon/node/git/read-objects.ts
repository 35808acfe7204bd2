import { DamagedRepository } from "./damage.js";
import type { Repository } from "./repository.js";

export async function readObjects({ git }: Pick<Repository, "git">, ids: string[]): Promise<Map<string, Buffer>> {
  const objects = new Map<string, Buffer>();
  if (ids.length === 0) return objects;
  const output = await git.bytes(["cat-file", "--batch"], { input: `${ids.join("\n")}\n` });
  let at = 0;
  for (const id of ids) {
    const start = output.indexOf("\n", at) + 1;
    const size = Number(output.toString("latin1", at, start).split(" ")[2]);
    if (Number.isNaN(size)) throw new DamagedRepository();
    objects.set(id, output.subarray(start, start + size));
    at = start + size + 1;
  }
  return objects;
}
