import ignore from "ignore";
import type { Vault } from "obsidian";
import { linesOf } from "../../daemon/core/text/lines.js";
import { foldersAbove, type VaultPath } from "../../daemon/core/vault/paths.js";
import { isPrivate } from "../../daemon/core/vault/private-folders.js";
import { parseSettings, privacyIn, SETTINGS_PATH } from "../../daemon/core/vault/settings.js";
import { readHidden } from "./vault-files.js";

/** Matches a line of `.gitattributes` that sends files through a filter such as git-crypt. */
const ENCRYPTING = /^\s*("[^"]+"|[^\s#]\S*)\s.*?(?:([-!])filter\b|\bfilter=(?!lfs\b))/;

/** Tells who may read a note, from the vault's hidden files as they were when it was made. It needs no engine. */
export class Exposure {
  private readonly rules = new Map<string, Promise<string>>();

  private constructor(
    private readonly vault: Vault,
    /** Whether the note is hidden from agents and models. If the settings cannot be read, every note counts as hidden. */
    readonly isPrivate: (path: VaultPath) => boolean,
    /** False where the settings have not reached this device, as with Obsidian Sync, or are damaged. */
    readonly isKnown: boolean,
  ) {}

  static async read(vault: Vault): Promise<Exposure> {
    const text = await readHidden(vault, SETTINGS_PATH);
    const privacy = text === undefined ? undefined : privacyIn(text);
    if (!privacy) return new Exposure(vault, () => true, false);
    const settings = { ...validOrDefault(text), ...privacy };
    return new Exposure(vault, (path) => isPrivate(settings, path), true);
  }

  /** Whether git's remote cannot read the note, because it is ignored or encrypted. */
  async isKeptFromRemote(path: VaultPath): Promise<boolean> {
    const folders = ["", ...foldersAbove(path).map((folder) => `${folder}/`)];
    let [isIgnored, isEncrypted] = [verdictOf(await this.rulesIn(".git/info/exclude"), path) ?? false, false];
    for (const folder of folders) {
      const below = path.slice(folder.length);
      isIgnored = verdictOf(await this.rulesIn(`${folder}.gitignore`), below) ?? isIgnored;
      isEncrypted = verdictOf(encryptedIn(await this.rulesIn(`${folder}.gitattributes`)), below) ?? isEncrypted;
    }
    return isIgnored || isEncrypted;
  }

  private rulesIn(path: string): Promise<string> {
    const read = () => readHidden(this.vault, path).then((text = "") => text.replace(/^\uFEFF/, ""));
    if (!this.rules.has(path)) this.rules.set(path, read());
    return this.rules.get(path)!;
  }
}

function validOrDefault(text: string | undefined) {
  try {
    return parseSettings(text);
  } catch {
    return parseSettings();
  }
}

/** Returns `undefined` if no rule speaks of the path. */
function verdictOf(rules: string, path: string): boolean | undefined {
  const { ignored, unignored } = ignore({ allowRelativePaths: true }).add(rules).test(path);
  return ignored || (unignored ? false : undefined);
}

/** Rewrites the encrypting lines as ignore rules, whose patterns have nearly the same syntax. */
function encryptedIn(attributes: string): string {
  return linesOf(attributes)
    .flatMap((line) => {
      const [, pattern, isUnset] = ENCRYPTING.exec(line) ?? [];
      return pattern ? (isUnset ? "!" : "") + pattern.replaceAll('"', "") : [];
    })
    .join("\n");
}
