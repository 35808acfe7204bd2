import { createStore, del, get, set, setMany, type UseStore } from "idb-keyval";
import { MEGABYTE } from "../../../daemon/core/limits.js";
import { EmbeddingError } from "../../../daemon/portable/embed/embedding-error.js";
import { embedMessages } from "../../../daemon/portable/embed/messages.js";
import type { ModelFiles } from "../../../daemon/portable/embed/model-host.js";

export const PIECE_BYTES = 4 * MEGABYTE;

export interface StoredFile {
  size: number;
  isWhole: boolean;
  /** Tells whether a partial download is the start of the file that a server has now. */
  version?: string | undefined;
}

const pieceKey = (path: string, start: number) => `${path}#${start}`;

/**
 * Models in the app's IndexedDB, shared by all its vaults. A file is stored in pieces, so that a download never has to
 * fit in memory. The system may empty the database at any time.
 */
export class ModelDatabase implements ModelFiles {
  readonly store: UseStore = createStore("notewell-models", "files");

  stat(path: string): Promise<StoredFile | undefined> {
    return get<StoredFile>(path, this.store);
  }

  async read(path: string): Promise<Uint8Array> {
    const file = await this.stat(path);
    if (!file?.isWhole) throw new EmbeddingError(embedMessages.filesGone());
    const bytes = new Uint8Array(file.size);
    for (let start = 0; start < file.size;) {
      const piece = await get<Uint8Array>(pieceKey(path, start), this.store);
      if (!piece?.length) throw new EmbeddingError(embedMessages.filesGone());
      bytes.set(piece, start);
      start += piece.length;
    }
    return bytes;
  }

  async write(path: string, bytes: Uint8Array): Promise<void> {
    await del(path, this.store);
    for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
      await set(pieceKey(path, start), bytes.slice(start, start + PIECE_BYTES), this.store);
    }
    await set(path, { size: bytes.length, isWhole: true } satisfies StoredFile, this.store);
  }

  /** Saves a download's newest piece and its progress in one transaction. `file.size` includes the piece. */
  append(path: string, piece: Uint8Array, file: StoredFile): Promise<void> {
    return setMany(
      [
        [pieceKey(path, file.size - piece.length), piece],
        [path, file],
      ],
      this.store,
    );
  }

  removeFolder(folder: string): Promise<void> {
    // "0" is the character after "/".
    return del(IDBKeyRange.bound(`${folder}/`, `${folder}0`, false, true) as unknown as IDBValidKey, this.store);
  }
}
