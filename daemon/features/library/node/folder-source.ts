import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { NotewellError } from "../../../core/errors.js";
import type { FileAndReason } from "../../../core/schemas.js";
import { causeOf } from "../../../core/system-errors.js";
import { isHidden } from "../../../core/vault/paths.js";
import type { NodeHost } from "../../../node/adapters.js";
import { copiedFolders } from "../../../node/disk/agent-copies.js";
import { SOURCE_LIMITS } from "../limits.js";
import { sourceMessages } from "../messages.js";
import type { FoundSkill, OpenSource, Source } from "../platform.js";
import { checkedEntries, GENERATED, isSkillFile, leadsOutside, tooLarge } from "./skill-entries.js";

export function openFolder({ vault, device }: NodeHost, source: Source, only?: string[]): OpenSource {
  const skipped: FileAndReason[] = [];
  try {
    readdirSync(source.address);
  } catch (error) {
    throw new NotewellError("not-found", sourceMessages.unreachable({ source: source.name, cause: causeOf(error) }));
  }
  const paths = only?.filter((path) => holdsSkill(join(source.address, path))) ?? skillFolders(source, skipped);
  const copies = copiedFolders(device, vault.root);
  const skills = paths.map((path): FoundSkill => {
    const place = join(source.address, path);
    const top = realpathSync.native(place);
    const read = () => Promise.resolve().then(() => readFolder(top, basename(place)));
    return { path, folderName: basename(place), vaultPath: vault.pathOf(top), isOurCopy: copies.has(top), read };
  });
  return { skills, skipped, hasCommit: () => Promise.resolve(false) };
}

function holdsSkill(folder: string): boolean {
  try {
    return readdirSync(folder).some(isSkillFile);
  } catch {
    return false;
  }
}

/** A link is followed only if it stands for a skill's own folder, which is how installers put skills in place. */
function skillFolders({ address, name }: Source, skipped: FileAndReason[]): string[] {
  if (holdsSkill(address)) return [""];
  const found: string[] = [];
  let [level, entries] = [[""], 0];
  for (let depth = 0; depth < SOURCE_LIMITS.depth; depth++) {
    level = level.flatMap((parent) =>
      readdirSync(join(address, parent), { withFileTypes: true }).flatMap((entry) => {
        if (++entries > SOURCE_LIMITS.entries) {
          throw new NotewellError("too-large", sourceMessages.tooManyFiles({ source: name, count: entries - 1 }));
        }
        const path = parent ? `${parent}/${entry.name}` : entry.name;
        if (GENERATED.test(path) || entry.isFile()) return [];
        if (holdsSkill(join(address, path))) found.push(path);
        else if (entry.isDirectory()) return path;
        else if (depth === 0) skipped.push({ path, reason: sourceMessages.linkNotFollowed() });
        return [];
      }),
    );
  }
  return found;
}

function readFolder(top: string, label: string) {
  const skipped: FileAndReason[] = [];
  const entries: { name: string; size: number; file: string; isExecutable: boolean }[] = [];
  let visited = 0;
  const visit = (folder: string, prefix: string): void => {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const name = prefix + entry.name;
      if (++visited > 2 * SOURCE_LIMITS.skillFiles) throw tooLarge();
      if (GENERATED.test(name)) continue;
      const file = entry.isSymbolicLink()
        ? targetWithin(top, join(folder, entry.name), name)
        : join(folder, entry.name);
      // A link to a hidden file is left out as that file is.
      if (isHidden(name) || file.slice(top.length).includes(`${sep}.`)) {
        skipped.push({ path: `${label}/${name}`, reason: sourceMessages.hiddenFile() });
        continue;
      }
      const stats = statSync(file);
      const isExecutable = Boolean(stats.mode & 0o100) && process.platform !== "win32";
      if (stats.isFile()) entries.push({ name, size: stats.size, file, isExecutable });
      else if (entry.isDirectory()) visit(file, `${name}/`);
      else skipped.push({ path: `${label}/${name}`, reason: sourceMessages.notAFile() });
    }
  };
  visit(top, "");
  const files = checkedEntries(entries).map(
    ({ name, file, isExecutable }) => [name, { bytes: readFileSync(file), isExecutable }] as const,
  );
  return { files: new Map(files), skipped };
}

function targetWithin(top: string, link: string, name: string): string {
  try {
    const target = realpathSync.native(link);
    if ((target + sep).startsWith(top + sep)) return target;
  } catch {
    // A link to nothing is refused like one that leads outside.
  }
  throw leadsOutside(name);
}
