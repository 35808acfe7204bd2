import { type Dirent, existsSync, lstatSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { localDate } from "../../../../core/notes/dates.js";
import { copiesRecord } from "../../../../node/disk/agent-copies.js";
import type { Device } from "../../../../node/disk/device.js";
import { sha256, uniqueName, withSlashes, writeAtomically } from "../../../../node/disk/files.js";
import type { SkillCopies, SkillFiles } from "../../platform.js";

/** Files that appear when a script runs. They do not count as edits. */
const GENERATED = /(?:^|\/)(?:__pycache__|node_modules|\.venv|\.DS_Store)(?:\/|$)/;
const hashOf = (bytes: Uint8Array) => sha256(bytes).slice(0, 32);
const pathIn = (folder: string, file: string) => withSlashes(relative(folder, file));
const entriesBelow = (folder: string) => readdirSync(folder, { recursive: true, withFileTypes: true });

export class DiskSkillCopies implements SkillCopies {
  private readonly record: ReturnType<typeof copiesRecord>;

  constructor(
    private readonly device: Device,
    readonly agent: string,
    readonly folder: string,
    /** The root of the vault whose skills are put here. */
    private readonly vault?: string,
  ) {
    this.record = copiesRecord(device, agent);
  }

  names(): string[] {
    return Object.keys(this.record.read().copies);
  }

  exportedText(name: string): string | undefined {
    return this.copyOf(name)?.text;
  }

  isTaken(name: string): boolean {
    // Hermes keeps its own skills beside our folder, or in other categories.
    const parent = dirname(this.folder);
    const beside =
      this.agent === "hermes" && existsSync(parent)
        ? ["", ...readdirSync(parent).filter((each) => !each.startsWith("."))]
        : [];
    const isThere = (file: string) => lstatSync(file, { throwIfNoEntry: false }) !== undefined;
    return (
      !this.copyOf(name) &&
      (isThere(join(this.folder, name)) ||
        beside.some((category) => existsSync(join(parent, category, name, "SKILL.md"))))
    );
  }

  releaseTakenOver(): void {
    for (const name of this.names()) {
      const folder = join(this.folder, name);
      const stats = lstatSync(folder, { throwIfNoEntry: false });
      const isUsers = (entry: Dirent) =>
        entry.name === ".git" || (entry.isSymbolicLink() && !GENERATED.test(pathIn(folder, entry.parentPath)));
      if (stats && (!stats.isDirectory() || entriesBelow(folder).some(isUsers))) {
        this.record.update(({ copies }) => delete copies[name]);
      }
    }
  }

  edits(name: string): { files: SkillFiles; modifiedMs: number } {
    const [folder, known] = [join(this.folder, name), this.copyOf(name)?.files];
    const edits = { files: new Map<string, Buffer>(), modifiedMs: 0 };
    if (!known || !existsSync(folder)) return edits;
    for (const entry of entriesBelow(folder)) {
      const file = join(entry.parentPath, entry.name);
      const path = pathIn(folder, file);
      const bytes = entry.isFile() && !GENERATED.test(path) ? readFileSync(file) : undefined;
      if (!bytes || known[path]?.includes(hashOf(bytes))) continue;
      edits.files.set(path, bytes);
      edits.modifiedMs = Math.max(edits.modifiedMs, statSync(file).mtimeMs);
    }
    return edits;
  }

  setAside(name: string, files: SkillFiles, now: Date): string {
    const kept = join(this.device.home, "edits", `${localDate(now)} ${this.agent} ${name} ${uniqueName().slice(0, 4)}`);
    for (const [path, bytes] of files) {
      writeAtomically(join(kept, path), bytes);
      rmSync(join(this.folder, name, path));
    }
    return kept;
  }

  put(name: string, files: SkillFiles | undefined, isExecutable: (path: string) => boolean = () => false): void {
    const [folder, old] = [join(this.folder, name), this.copyOf(name)];
    const hashes = Object.fromEntries([...(files ?? [])].map(([path, bytes]) => [path, [hashOf(bytes)]]));
    const stale = [...(files ?? [])].filter(
      ([path]) => old?.files[path]?.join() !== hashes[path]![0] || !existsSync(join(folder, path)),
    );
    const gone = Object.keys(old?.files ?? {}).filter((path) => !files?.has(path));
    if (files && stale.length + gone.length === 0) return;
    const text = new TextDecoder().decode(files?.get("SKILL.md"));
    const either = Object.keys({ ...old?.files, ...hashes }).map((path) => [
      path,
      [...(old?.files[path] ?? []), ...(hashes[path] ?? [])],
    ]);
    const written = { text, folder, vault: this.vault };
    this.record.update(
      ({ copies }) => (copies[name] = { files: Object.fromEntries(either) as typeof hashes, ...written }),
    );
    for (const path of gone) removeWithEmptyFolders(join(folder, path), this.folder);
    for (const [path, bytes] of stale) {
      writeAtomically(join(folder, path), bytes, isExecutable(path) ? 0o777 : undefined);
    }
    // Only generated files can be left by now.
    if (!files) rmSync(folder, { recursive: true, force: true });
    this.record.update(({ copies }) => (files ? (copies[name] = { files: hashes, ...written }) : delete copies[name]));
  }

  private copyOf(name: string) {
    const { copies } = this.record.read();
    return Object.hasOwn(copies, name) ? copies[name] : undefined;
  }
}

function removeWithEmptyFolders(file: string, top: string): void {
  rmSync(file, { force: true });
  for (
    let folder = dirname(file);
    folder !== top && existsSync(folder) && readdirSync(folder).length === 0;
    folder = dirname(folder)
  ) {
    rmdirSync(folder);
  }
}
