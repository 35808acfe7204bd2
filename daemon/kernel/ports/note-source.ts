import type { DisplayText } from "../../core/i18n.js";
import type { FileAndReason } from "../../core/schemas.js";
import type { VaultPath } from "../../core/vault/paths.js";
import type { Settings } from "../../core/vault/settings.js";
import type { PdfReader } from "./pdf-reader.js";

export type IndexSettings = Pick<Settings, "folder">;

/** A source may add fields of its own, and gets them back in `read` and `followPrivateFiles`. */
export interface SourceFile {
  size: number;
  modifiedMs: number;
  /** Changes whenever the file does. */
  stamp: string;
}

export interface NoteText {
  text?: string | undefined;
  /** Why all or part of the text is missing. */
  problem?: DisplayText | undefined;
  /** True if the next scan must read the file again, even if its stamp is the same. */
  mustReread?: boolean;
}

/** The files that the indexer reads. The indexer runs one scan or read at a time, but may look at one PDF meanwhile. */
export interface NoteSource<S extends IndexSettings = Settings> {
  /** Without it, PDFs can only be linked to. */
  readonly pdfs?: PdfReader;
  /** Throws if the settings are invalid. */
  settings(): S;
  lastValidSettings(): S;
  /**
   * Visits the visible files at or below a path, where "" is the whole vault. One bad file never stops the rest. It
   * gives what could not be listed, and why.
   */
  scan(scope: VaultPath, visit: (path: VaultPath, file: SourceFile) => void): Promise<Map<VaultPath, DisplayText>>;
  /** Gives a test for the files that must not be searched. The indexer applies it to the scans that follow. */
  exclusions(): (path: VaultPath) => boolean;
  /** Gives one result for each file, in order. It reads as results are taken, and does not throw for a bad file. */
  read(files: SourceFile[]): Iterator<NoteText | "gone", void> | AsyncIterator<NoteText | "gone", void>;
  /**
   * Adds the new paths of moved private files to the settings. The indexer waits for it before it indexes the `changed`
   * files, so that a private file is never found under a public name. Gives true if the settings may have changed.
   */
  followPrivateFiles?(changed: VaultPath[], added: Map<VaultPath, SourceFile>, settings: S): Promise<boolean>;
  /** Problems with the vault's configuration. `indexed` holds every file, and is undefined during indexing. */
  warnings?(settings: S, indexed: ReadonlyMap<VaultPath, unknown> | undefined): FileAndReason[];
}
