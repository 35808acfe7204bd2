import * as z from "zod";
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { NotewellError } from "../../../core/errors.js";
import { byName } from "../../../kernel/ports/state.js";
import type { NodeHost } from "../../../node/adapters.js";
import { sha256, statOf, withSlashes, writeAtomically } from "../../../node/disk/files.js";
import { JsonFile } from "../../../node/disk/json-file.js";
import { shareMessages } from "../messages.js";
import type { SkillFiles } from "../platform.js";

/** For each folder, the hashes of the files that were exported to it. */
const record = z.object({ folders: byName(z.array(z.string())) });

const markOf = (name: string, bytes: Uint8Array) => sha256(`${name} ${sha256(bytes)}`).slice(0, 32);

/** The real path of a folder that may not exist yet. */
const real = (path: string): string =>
  existsSync(path) || dirname(path) === path ? realpathSync.native(path) : join(real(dirname(path)), basename(path));

export function writeFolder({ vault, device }: NodeHost, parent: string, name: string, files: SkillFiles): string {
  const folder = join(real(resolve(vault.root, parent)), name);
  if (vault.pathOf(folder) !== undefined) throw new NotewellError("invalid", shareMessages.inVault({ folder }));
  const exports = new JsonFile(join(device.home, "exports", "shared.json"), record);
  const marks = [...files].map(([file, { bytes }]) => markOf(file, bytes));
  const ours = [...marks, ...(exports.read().folders[folder] ?? [])];
  const stats = statOf(folder);
  if (stats && !stats.isDirectory()) throw new NotewellError("conflict", shareMessages.inTheWay({ file: folder }));
  const present = (stats ? readdirSync(folder, { recursive: true, withFileTypes: true }) : []).flatMap((entry) => {
    const file = join(entry.parentPath, entry.name);
    const inFolder = withSlashes(relative(folder, file)).normalize("NFC");
    // Hidden files, such as a repository's own, are never written, so they can stay.
    if (entry.isDirectory() || /(?:^|\/)\./.test(inFolder)) return [];
    if (entry.isFile() && ours.includes(markOf(inFolder, readFileSync(file)))) return { file, inFolder };
    throw new NotewellError("conflict", shareMessages.inTheWay({ file }));
  });

  mkdirSync(folder, { recursive: true });
  for (const { file, inFolder } of present) if (!files.has(inFolder)) rmSync(file);
  for (const [file, { bytes, isExecutable }] of files) {
    writeAtomically(join(folder, file), bytes, isExecutable ? 0o777 : undefined);
  }
  exports.update(({ folders }) => (folders[folder] = marks));
  return folder;
}
