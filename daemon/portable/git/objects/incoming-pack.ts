import { zlibSync } from "fflate";
import { indexPack } from "isomorphic-git";
import { NotewellError } from "../../../core/errors.js";
import { type GitObject, hasChecksum, headerOf, joinBytes, textOf, viewOf } from "./ids.js";
import { objectMessages } from "./messages.js";
import { entriesOfPack, PACK_HEADER_BYTES, type PackEntries, wholeEntry } from "./pack-format.js";
import { PackIndex } from "./pack-index.js";

const badPack = () => new NotewellError("unavailable", objectMessages.badPack());
const notFound = () => Promise.reject(Object.assign(new Error("not found"), { code: "ENOENT" }));

/**
 * Checks a pack from elsewhere and takes it apart. A thin pack has deltas from objects that it leaves out. Those are
 * returned as `bases`, since git requires a stored pack to hold them.
 */
export async function readIncomingPack(
  pack: Uint8Array,
  readLocal: (id: string) => Promise<GitObject | undefined>,
): Promise<{ entries: PackEntries; bases: PackEntries }> {
  if (pack.length < PACK_HEADER_BYTES || textOf(pack.subarray(0, 4)) !== "PACK" || !hasChecksum(pack)) throw badPack();
  const count = viewOf(pack).getUint32(8);
  const bases: PackEntries = new Map();
  if (count === 0) return { entries: new Map(), bases };
  let index: PackIndex | undefined;
  // isomorphic-git gets a folder in memory, so that nothing is stored before it is checked.
  const promises = {
    async readFile(path = "") {
      if (path.endsWith("incoming.pack")) return pack;
      const id = /objects\/(\w{2})\/(\w{38})$/.exec(path)?.slice(1).join("");
      const object = id && (await readLocal(id));
      if (!object) return notFound();
      if (!bases.has(id)) bases.set(id, wholeEntry(object));
      return zlibSync(joinBytes([headerOf(object), object.bytes]), { level: 0 });
    },
    writeFile: (_: string, bytes: Uint8Array) => Promise.resolve(void (index = PackIndex.read(bytes))),
    readdir: () => Promise.resolve([]),
    stat: () => Promise.resolve({ isDirectory: () => true, isFile: () => false }),
    lstat: notFound,
    unlink: notFound,
    mkdir: notFound,
    rmdir: notFound,
    readlink: notFound,
    symlink: notFound,
  };
  await indexPack({ fs: { promises }, dir: "/", gitdir: "/git", filepath: "incoming.pack" }).catch(() => {
    throw badPack();
  });
  // isomorphic-git passes over an object that it cannot rebuild.
  if (index?.count !== count) throw badPack();
  return { entries: entriesOfPack(pack, index), bases };
}
