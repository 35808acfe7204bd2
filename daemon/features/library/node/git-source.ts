import { posix } from "node:path";
import type { FileAndReason } from "../../../core/schemas.js";
import { fileNameOf, folderOf, foldersAbove, isHidden } from "../../../core/vault/paths.js";
import { sourceMessages } from "../messages.js";
import type { FoundSkill, OpenSource, Source } from "../platform.js";
import { splitRef } from "./address.js";
import type { GitDownload } from "./git-download.js";
import { checkedEntries, GENERATED, isSkillFile, leadsOutside } from "./skill-entries.js";

interface TreeEntry {
  name: string;
  mode: string;
  id: string;
  size: number;
}

const MODES = { link: "120000", submodule: "160000", executable: "100755" };
const MAX_LINK_BYTES = 4096;

export async function openRepository(download: GitDownload, source: Source): Promise<OpenSource> {
  const commit = await download.fetch();
  const listing = (await download.read(["ls-tree", "-r", "-l", "-z", commit])).toString();
  const tree = [...listing.matchAll(/(\d+) \w+ (\w+) +(\d+|-)\t([^\0]*)\0/g)].map(
    ([, mode, id, size, name]): TreeEntry => ({ mode: mode!, id: id!, size: Number(size) || 0, name: name! }),
  );
  const folders = new Set(
    tree.flatMap(({ name }) => (isSkillFile(fileNameOf(name)) && !GENERATED.test(name) ? folderOf(name) : [])),
  );
  const repository = splitRef(source.name)[0].replace(/^.*[/:]|\.git$/g, "");
  const skills = [...folders]
    .filter((path) => path === "" || !["", ...foldersAbove(path)].some((above) => folders.has(above)))
    .sort((a, b) => Number(isHidden(a)) - Number(isHidden(b)) || a.split("/").length - b.split("/").length)
    .map((path): FoundSkill => {
      const [prefix, folderName] = [path && `${path}/`, fileNameOf(path) || repository];
      const entries = () =>
        tree.flatMap((entry) =>
          entry.name.startsWith(prefix) ? { ...entry, name: entry.name.slice(prefix.length) } : [],
        );
      return { path, folderName, read: () => readTree(download, entries(), folderName) };
    });
  const hasCommit = async (wanted: string) =>
    wanted === commit || (await download.fetch(wanted).catch(() => undefined)) === wanted;
  return { commit, skills, skipped: [], hasCommit };
}

async function readTree(download: GitDownload, tree: TreeEntry[], label: string) {
  const skipped: FileAndReason[] = [];
  const wanted: TreeEntry[] = [];
  for (const entry of tree) {
    const { name, mode } = entry;
    const path = `${label}/${name}`;
    if (name.split(/[\\/]/).includes("..")) throw leadsOutside(name);
    if (GENERATED.test(name)) continue;
    if (isHidden(name)) skipped.push({ path, reason: sourceMessages.hiddenFile() });
    else if (mode === MODES.submodule) skipped.push({ path, reason: sourceMessages.submodule() });
    else wanted.push(entry);
  }
  const plain = checkedEntries(wanted).filter(({ mode }) => mode !== MODES.link);
  const links = wanted.filter(({ mode }) => mode === MODES.link);
  const targets = await blobs(download, links);
  const copies = links.flatMap(({ name, size }, at) => {
    const given = size > MAX_LINK_BYTES ? "/" : targets[at]!.toString();
    const target = posix.join(folderOf(name), given);
    if (/^(?:[\\/]|[a-z]:)/i.test(given) || /^\.\.(?:\/|$)/.test(target)) throw leadsOutside(name);
    const file = plain.find((each) => each.name === target.normalize("NFC"));
    if (!file) skipped.push({ path: `${label}/${name}`, reason: sourceMessages.notAFile() });
    return file ? { ...file, name } : [];
  });
  const entries = checkedEntries([...plain, ...copies]);
  const contents = await blobs(download, entries);
  const files = entries.map(
    ({ name, mode }, at) => [name, { bytes: contents[at]!, isExecutable: mode === MODES.executable }] as const,
  );
  return { files: new Map(files), skipped };
}

/** Each blob follows a line of its own that describes it, and is followed by a newline. */
async function blobs(download: GitDownload, entries: TreeEntry[]): Promise<Buffer[]> {
  if (entries.length === 0) return [];
  const output = await download.read(["cat-file", "--batch"], entries.map(({ id }) => `${id}\n`).join(""));
  let at = 0;
  return entries.map(({ size }) => {
    const start = output.indexOf("\n", at) + 1;
    at = start + size + 1;
    return output.subarray(start, start + size);
  });
}
