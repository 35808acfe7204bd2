import type { FileAndReason } from "../../core/schemas.js";
import type { VaultPath } from "../../core/vault/paths.js";
import { covers, isPrivate, readingsOf } from "../../core/vault/private-folders.js";
import { SETTINGS_PATH, type Settings } from "../../core/vault/settings.js";
import { indexMessages } from "../../kernel/indexing/messages.js";
import type { NoteSource } from "../../kernel/ports/note-source.js";
import type { PdfReader } from "../../kernel/ports/pdf-reader.js";
import type { PrivateFolders } from "../git/private-folders.js";
import { readNotes } from "./read-note.js";
import { type FoundFile, walk } from "./scan.js";
import type { VaultFolder } from "./vault-folder.js";

/** Gives the indexer the notes of a vault on disk. */
export class DiskNoteSource implements NoteSource {
  private exclusionsWarning: FileAndReason | undefined;

  constructor(
    private readonly vault: VaultFolder,
    private readonly privateFolders: PrivateFolders,
    readonly pdfs?: PdfReader,
  ) {}

  settings() {
    return this.vault.settings();
  }

  lastValidSettings() {
    return this.vault.settingsFile.lastValid();
  }

  scan(scope: VaultPath, visit: (path: VaultPath, file: FoundFile) => void) {
    return walk(this.vault, scope, visit);
  }

  exclusions() {
    const exclusions = this.vault.exclusions();
    const { problem } = exclusions;
    this.exclusionsWarning = problem ? { path: this.vault.appSettingsPath(), reason: problem } : undefined;
    return (path: VaultPath) => exclusions.excludes(path);
  }

  read(files: FoundFile[]) {
    return readNotes(files);
  }

  async followPrivateFiles(changed: VaultPath[], added: Map<VaultPath, FoundFile>, settings: Settings) {
    const isOnlyPublicEdits =
      changed.length > 0 && added.size === 0 && !changed.some((path) => isPrivate(settings, path));
    if (isOnlyPublicEdits && this.privateFolders.places.join() === settings.privateFolders.join()) return false;
    await this.privateFolders.follow(added);
    return true;
  }

  warnings({ privateFolders }: Settings, indexed: ReadonlyMap<VaultPath, unknown> | undefined) {
    const warnings = this.exclusionsWarning ? [this.exclusionsWarning] : [];
    if (!indexed || privateFolders.length === 0) return warnings;
    const paths = [...indexed.keys()];
    for (const place of privateFolders) {
      if (this.privateFolders.hasMoved(place)) continue;
      if (readingsOf(place).some((each) => paths.some((path) => covers(each, path)))) continue;
      warnings.push({ path: SETTINGS_PATH, reason: indexMessages.hidesNothing({ place }) });
    }
    return warnings;
  }
}
