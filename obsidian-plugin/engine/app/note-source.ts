import type { DisplayText } from "../../../daemon/core/i18n.js";
import { LIMITS, MEGABYTE } from "../../../daemon/core/limits.js";
import type { VaultPath } from "../../../daemon/core/vault/paths.js";
import type { Settings } from "../../../daemon/core/vault/settings.js";
import { indexMessages } from "../../../daemon/kernel/indexing/messages.js";
import type { NoteSource, NoteText } from "../../../daemon/kernel/ports/note-source.js";
import type { Rpc } from "../../../daemon/kernel/rpc.js";
import { type VaultFile, visitFiles } from "./file-list.js";
import { appMessages } from "./messages.js";
import type { VaultApi } from "./vault-api.js";
import type { VaultConfig } from "./vault-config.js";

/** Each call to the main thread reads at most this much, so that it never blocks typing. */
const BATCH = { files: 40, bytes: 250_000 };
/** Some phones keep times this coarsely, so a second save within it could leave the stamp as it was. */
const TIME_RESOLUTION_MS = 2000;

export type Privacy = Pick<NoteSource, "followPrivateFiles" | "warnings">;

/** Gives the indexer in the worker the notes that Obsidian holds on the main thread. */
export class ObsidianNoteSource implements NoteSource {
  /** Until the indexer is made, invalid settings are no error, so that the vault can still be searched. */
  isStrict = false;

  constructor(
    private readonly vault: Rpc<VaultApi>,
    private readonly config: VaultConfig,
    private readonly privacy: Privacy,
  ) {}

  followPrivateFiles(changed: VaultPath[], added: Map<VaultPath, VaultFile>, settings: Settings) {
    return this.privacy.followPrivateFiles?.(changed, added, settings) ?? Promise.resolve(false);
  }

  settings() {
    return this.isStrict ? this.config.settings.read() : this.lastValidSettings();
  }

  lastValidSettings() {
    return this.config.settings.lastValid();
  }

  async scan(scope: VaultPath, visit: (path: VaultPath, file: VaultFile) => void) {
    await visitFiles(this.vault, scope, (file) => visit(file.path, file));
    return new Map<VaultPath, DisplayText>();
  }

  exclusions() {
    const { exclusions } = this.config;
    return (path: VaultPath) => exclusions.excludes(path);
  }

  async *read(files: VaultFile[]): AsyncGenerator<NoteText, void> {
    for (let start = 0; start < files.length;) {
      const batch = batchFrom(files, start);
      start += batch.length;
      const fitting = batch.filter(({ size }) => size <= LIMITS.noteBytes);
      const texts = await this.vault.read(fitting.map(({ path }) => path));
      const readAt = Date.now();
      for (const file of batch) {
        const [at, size] = [fitting.indexOf(file), (file.size / MEGABYTE).toFixed(1)];
        if (at < 0) yield { problem: indexMessages.tooLarge({ size, limit: LIMITS.noteBytes / MEGABYTE }) };
        else if (texts[at] === undefined) yield { problem: appMessages.unreadableNote(), mustReread: true };
        else yield { text: texts[at], mustReread: Math.abs(readAt - file.modifiedMs) < TIME_RESOLUTION_MS };
      }
    }
  }

  warnings(settings: Settings, indexed: ReadonlyMap<VaultPath, unknown> | undefined) {
    const { exclusions, appSettingsPath } = this.config;
    const warnings = this.privacy.warnings?.(settings, indexed) ?? [];
    return exclusions.problem ? [...warnings, { path: appSettingsPath, reason: exclusions.problem }] : warnings;
  }
}

function batchFrom(files: VaultFile[], start: number): VaultFile[] {
  let bytes = 0;
  return files.slice(start, start + BATCH.files).filter(({ size }, at) => (bytes += size) <= BATCH.bytes || at === 0);
}
