import type { FileAndReason } from "../../core/schemas.js";
import type { VaultPath } from "../../core/vault/paths.js";
import type { Settings } from "../../core/vault/settings.js";
import type { NoteSource } from "../../kernel/ports/note-source.js";
import type { PdfReader } from "../../kernel/ports/pdf-reader.js";
import { isOnlyPublicEdits } from "../../portable/moves/private-places.js";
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
    const isHarmless = changed.length > 0 && isOnlyPublicEdits(changed, added, settings);
    if (isHarmless && this.privateFolders.places.join() === settings.privateFolders.join()) return false;
    await this.privateFolders.follow(added);
    return true;
  }

  warnings(settings: Settings, indexed: ReadonlyMap<VaultPath, unknown> | undefined) {
    return [this.exclusionsWarning ?? [], this.privateFolders.warnings(settings, indexed)].flat();
  }
}
