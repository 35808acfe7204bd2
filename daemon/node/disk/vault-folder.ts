import { existsSync, mkdirSync, readdirSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import type { VaultReader } from "../../core/changes/overlay.js";
import { NotewellError } from "../../core/errors.js";
import { causeOf } from "../../core/system-errors.js";
import { possibleReadings } from "../../core/text/encodings.js";
import { type Exclusions, readExclusions } from "../../core/vault/exclusions.js";
import { STATE_FOLDER } from "../../core/vault/layout.js";
import type { VaultPath } from "../../core/vault/paths.js";
import type { Settings } from "../../core/vault/settings.js";
import { readIfThere, statOf, withSlashes, writeAtomically } from "./files.js";
import { diskMessages } from "./messages.js";
import { scan } from "./scan.js";
import { SettingsFile } from "./settings-file.js";

const USUAL_CONFIG_FOLDER = ".obsidian";

/** A vault on disk. Every path goes through `nameOnDisk`, which refuses any that leads outside it. */
export class VaultFolder implements VaultReader {
  readonly root: string;
  readonly settingsFile = new SettingsFile(this);

  constructor(folder: string) {
    this.root = realpathSync.native(folder);
  }

  /** The path as it is spelled on disk, where Unicode may be decomposed. The file need not exist. */
  nameOnDisk(path: VaultPath): string {
    const parts: string[] = [];
    for (const wanted of path.split("/")) {
      if (/^(\.{0,2}|\.git)$/i.test(wanted) || (process.platform === "win32" && /[\\:]/.test(wanted))) {
        throw new NotewellError("forbidden", diskMessages.outsideVault({ path }));
      }
      const folder = join(this.root, ...parts);
      const isPlain = !/[^\0-\x7f]/.test(wanted) || existsSync(join(folder, wanted)) || !statOf(folder)?.isDirectory();
      parts.push(isPlain ? wanted : (readdirSync(folder).find((name) => name.normalize("NFC") === wanted) ?? wanted));
      if (statOf(join(this.root, ...parts))?.isSymbolicLink()) {
        throw new NotewellError("forbidden", diskMessages.symbolicLink({ path: parts.join("/") }));
      }
    }
    return parts.join("/");
  }

  fileOf(path: VaultPath): string {
    return join(this.root, this.nameOnDisk(path));
  }

  /** A file's path in the vault, or nothing if it is outside. */
  pathOf(file: string): VaultPath | undefined {
    const path = relative(this.root, file);
    return path.split(sep)[0] === ".." || isAbsolute(path) ? undefined : withSlashes(path).normalize("NFC");
  }

  read(path: VaultPath): Promise<Uint8Array | undefined> {
    return Promise.resolve().then(() => readIfThere(this.fileOf(path)));
  }

  async filesIn(folder: string): Promise<VaultPath[]> {
    return [...(await scan(this, folder)).files.keys()];
  }

  isExecutable(path: VaultPath): boolean {
    return Boolean((statOf(this.fileOf(path))?.mode ?? 0) & 0o100) && process.platform !== "win32";
  }

  /** A folder of untracked state. It ignores itself, so no branch and no `.gitignore` of the user's can expose it. */
  untracked(name: "cache" | "run" | "originals" | "local"): string {
    const folder = this.fileOf(`${STATE_FOLDER}/${name}`);
    if (!existsSync(this.root)) {
      throw new NotewellError("unavailable", diskMessages.vaultGone({ root: this.root }));
    }
    mkdirSync(folder, { recursive: true });
    const ignore = this.fileOf(`${STATE_FOLDER}/${name}/.gitignore`);
    if (!statOf(ignore)?.size) writeAtomically(ignore, "*\n");
    return folder;
  }

  settings(): Settings {
    return this.settingsFile.read();
  }

  /** Obsidian's folder can be renamed, but always starts with a dot and holds `app.json`. */
  appSettingsPath(): string {
    const holdsSettings = (name: string) => name.startsWith(".") && existsSync(join(this.root, name, "app.json"));
    const folder = holdsSettings(USUAL_CONFIG_FOLDER)
      ? USUAL_CONFIG_FOLDER
      : readdirSync(this.root).sort().find(holdsSettings);
    return `${folder ?? USUAL_CONFIG_FOLDER}/app.json`;
  }

  /** This follows a symbolic link, because many people share one Obsidian folder among vaults. It reads only the filters. */
  exclusions(): Exclusions {
    try {
      const bytes = readIfThere(join(this.root, this.appSettingsPath()));
      const readings = (bytes ? possibleReadings(bytes) : [undefined]).map(readExclusions);
      return { ...readings[0], excludes: (path) => readings.some((reading) => reading.excludes(path)) };
    } catch (error) {
      return { excludes: () => false, problem: diskMessages.unreadableExclusions({ cause: causeOf(error) }) };
    }
  }
}
