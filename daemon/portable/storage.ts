export interface Listing {
  files: string[];
  folders: string[];
}

/** A folder of Notewell's own files, such as a git folder. Paths are relative to it, and use `/`. */
export interface Storage {
  /** Undefined only if there is no such file. It throws if the file is there and cannot be read. */
  read(path: string): Promise<Uint8Array | undefined>;
  /** Creates the folders above it. After a crash the file has its old bytes or its new ones. */
  write(path: string, bytes: Uint8Array): Promise<void>;
  /** A missing file is no error. */
  remove(path: string): Promise<void>;
  /** The names directly in a folder. A missing folder is empty. */
  list(folder: string): Promise<Listing>;
}
