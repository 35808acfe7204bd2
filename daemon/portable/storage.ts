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
  /** A part of a file, up to its end if `end` is undefined. Without this, a pack is read whole. */
  readRange?(path: string, start: number, end: number | undefined): Promise<Uint8Array | undefined>;
  /** Adds to a file, and creates it if need be. Without this, the reflog is written whole. */
  append?(path: string, bytes: Uint8Array): Promise<void>;
  /** Writes a file only if there is none, in one step, as a lock that other programs share requires. */
  create?(path: string, bytes: Uint8Array): Promise<boolean>;
}
