import type { Entry } from "../../../core/merge/tree.js";
import { blobId } from "../objects/ids.js";
import type { WorkFile } from "../work-tree.js";
import type { PathRules } from "./path-rules.js";
import { hasSettled } from "./stat-cache.js";
import type { Workspace } from "./workspace.js";

const [CR, LF] = [13, 10];

export interface StoredForm {
  id: string;
  bytes: Uint8Array;
}

/** A file in the vault. `path` is git's spelling, and `name` the disk's. */
export interface FoundFile extends WorkFile {
  path: string;
  name: string;
}

const withId = (bytes: Uint8Array): StoredForm => ({ id: blobId(bytes), bytes });

/** The blob that git would make of a file's bytes. It differs from them only where a rule converts line ends. */
export async function storedForm(
  workspace: Workspace,
  rules: PathRules,
  file: { path: string; bytes: Uint8Array; committed: Entry | undefined },
): Promise<StoredForm> {
  const { path, bytes, committed } = file;
  const raw = withId(bytes);
  if (raw.id === committed?.id || !bytes.includes(CR) || workspace.host.scope === "own-files") return raw;
  const { text } = await rules.attributesOf(path);
  if (text === "never" || (text !== "always" && bytes.includes(0))) return raw;
  const plain = withId(bytes.filter((byte, at) => byte !== CR || bytes[at + 1] !== LF));
  // Git for Windows converts line ends by a setting outside the repository, which we cannot see.
  if (plain.id === committed?.id && (text || workspace.host.isShared)) return plain;
  if (text !== "auto") return text ? plain : raw;
  const isLeftAlone = plain.bytes.includes(CR) || (committed && (await workspace.blob(committed.id)).includes(CR));
  return isLeftAlone ? raw : plain;
}

/** Reads a file as git would store it, and remembers its id. Returns nothing if it has gone. */
export async function readStored(
  workspace: Workspace,
  rules: PathRules,
  file: FoundFile,
  committed: Entry | undefined,
): Promise<StoredForm | undefined> {
  const isSettled = hasSettled(file);
  const bytes = await workspace.host.workTree.read(file.name);
  const stored = bytes && (await storedForm(workspace, rules, { path: file.path, bytes, committed }));
  if (stored) (await workspace.stats()).note(file.path, file, stored.id, isSettled && bytes.length === file.size);
  return stored;
}

const BATCH = { files: 1000, bytes: 4_000_000 };

/** Stores blobs a few megabytes at a time, so that a whole vault is never in memory. */
export class BlobWriter {
  private waiting: Uint8Array[] = [];
  private size = 0;

  constructor(private readonly workspace: Workspace) {}

  async add(bytes: Uint8Array): Promise<void> {
    this.waiting.push(bytes);
    this.size += bytes.length;
    if (this.waiting.length >= BATCH.files || this.size >= BATCH.bytes) await this.flush();
  }

  async flush(): Promise<void> {
    const batch = this.waiting;
    [this.waiting, this.size] = [[], 0];
    if (batch.length > 0) await this.workspace.host.repository.objects.writeBlobs(batch);
  }
}
