import type { DisplayText } from "../../../daemon/core/i18n.js";
import { LIMITS } from "../../../daemon/core/limits.js";
import type { Progress } from "../../../daemon/core/schemas.js";
import { isNotePath, type VaultPath } from "../../../daemon/core/vault/paths.js";
import type { IndexSettings, NoteSource, NoteText, SourceFile } from "../../../daemon/kernel/ports/note-source.js";
import type { Rpc } from "../../../daemon/kernel/rpc.js";
import type { ListedFile, VaultApi } from "./vault-api.js";

/** Each call to the main thread reads at most this much, so that it never blocks typing. */
const BATCH = { files: 40, bytes: 250_000 };

type VaultFile = ListedFile & SourceFile;

/** Gives the indexer in the worker the notes that Obsidian holds on the main thread. */
export class ObsidianNoteSource implements NoteSource<IndexSettings> {
  /** How many notes the last sweep found too large or unreadable. */
  leftOut = 0;
  private readonly unsearched = new Set<VaultPath>();

  constructor(
    private readonly vault: Rpc<VaultApi>,
    public folder: string,
    private readonly progress: () => Progress | undefined,
  ) {}

  settings(): IndexSettings {
    return { folder: this.folder };
  }

  lastValidSettings(): IndexSettings {
    return this.settings();
  }

  /** Always lists the whole vault, because the plugin only asks for whole sweeps. */
  async scan(_: VaultPath, visit: (path: VaultPath, file: VaultFile) => void): Promise<Map<VaultPath, DisplayText>> {
    this.unsearched.clear();
    this.leftOut = 0;
    for (let start = 0, page; (page = await this.vault.list(start)).length > 0; start += page.length) {
      for (const file of page) {
        const isTooLarge = isNotePath(file.path) && !file.isExcluded && file.size > LIMITS.noteBytes;
        if (isTooLarge) this.leftOut++;
        if (isTooLarge || file.isExcluded) this.unsearched.add(file.path);
        visit(file.path, { ...file, stamp: `${file.modifiedMs} ${file.size}` });
      }
    }
    return new Map();
  }

  exclusions() {
    return (path: VaultPath) => this.unsearched.has(path);
  }

  async *read(files: VaultFile[]): AsyncGenerator<NoteText, void> {
    for (let start = 0; start < files.length;) {
      const paths = batchFrom(files, start).map(({ path }) => path);
      start += paths.length;
      // An update of one batch is over too soon for its progress to be worth showing.
      for (const text of await this.vault.read(paths)) {
        if (text === undefined) this.leftOut++;
        // An unreadable note may be in a cloud folder and not downloaded yet, so the next sweep tries again.
        yield { text, mustReread: text === undefined };
      }
    }
  }
}

function batchFrom(files: VaultFile[], start: number): VaultFile[] {
  let bytes = 0;
  return files.slice(start, start + BATCH.files).filter(({ size }, at) => (bytes += size) <= BATCH.bytes || at === 0);
}
