import { NotewellError } from "../errors.js";
import type { Project } from "../projects/project.js";
import { decode } from "../text/encodings.js";
import type { VaultPath } from "../vault/paths.js";

export interface VaultReader {
  read(path: VaultPath): Promise<Uint8Array | undefined>;
  /** The first bytes of a file that may be long. Without this, the whole file is read. */
  readStart?(path: VaultPath, length: number): Promise<Uint8Array | undefined>;
  /** The visible files at or below a folder. */
  filesIn(folder: string): Promise<VaultPath[]>;
  isExecutable(path: VaultPath): boolean;
  /** The project that a folder which a note names belongs to, if this device knows that folder. */
  projectAt?(folder: string): Promise<Project | undefined>;
}

/** `undefined` stands for no file. `before` is what the edit was based on, and must still be there when it lands. */
export interface Edit {
  path: VaultPath;
  before: Uint8Array | undefined;
  after: Uint8Array | undefined;
  /** Set for a script that arrives from another folder. */
  isExecutable?: boolean;
}

export function sameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  if (a === b) return true;
  if (!a || !b || a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** The text, mark included, if writing it back gives these very bytes. */
export function exactText(bytes: Uint8Array): string | undefined {
  try {
    return bytes.includes(0) ? undefined : new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** A change being worked out: it reads through to the vault, and keeps what it writes to itself. */
export class Overlay {
  private readonly touched = new Map<VaultPath, Edit>();
  private readonly projects = new Map<string, Project | undefined>();

  constructor(private readonly files: VaultReader) {}

  async bytes(path: VaultPath): Promise<Uint8Array | undefined> {
    return (await this.editOf(path)).after;
  }

  async start(path: VaultPath, length: number): Promise<Uint8Array | undefined> {
    if (this.files.readStart && !this.touched.has(path)) return this.files.readStart(path, length);
    return (await this.bytes(path))?.subarray(0, length);
  }

  async existed(path: VaultPath): Promise<boolean> {
    return (await this.editOf(path)).before !== undefined;
  }

  async text(path: VaultPath): Promise<string | undefined> {
    const bytes = await this.bytes(path);
    const text = bytes && exactText(bytes);
    if (bytes && text === undefined) {
      throw new NotewellError(
        "conflict",
        `${path} is not UTF-8 text, so editing it could garble it. Save it as UTF-8 and try again.`,
      );
    }
    return text;
  }

  async write(path: VaultPath, content: string | Uint8Array | undefined, isExecutable = false): Promise<void> {
    if (isExecutable) (await this.editOf(path)).isExecutable = true;
    (await this.editOf(path)).after = typeof content === "string" ? new TextEncoder().encode(content) : content;
  }

  async move(from: VaultPath, to: VaultPath): Promise<void> {
    await this.write(to, await this.bytes(from), this.files.isExecutable(from));
    await this.write(from, undefined);
  }

  async filesIn(folder: string): Promise<VaultPath[]> {
    const made = [...this.touched.keys()].filter((path) => path.startsWith(`${folder}/`));
    const all = new Set([...(await this.files.filesIn(folder)), ...made]);
    return [...all].filter((path) => !this.touched.has(path) || this.touched.get(path)!.after).sort();
  }

  async notesIn(folder: string): Promise<VaultPath[]> {
    return (await this.filesIn(folder)).filter((path) => /\.md$/i.test(path));
  }

  /** For reading only, since the text may come from UTF-16 or have lost damaged bytes. Any other encoding gives nothing. */
  async readable(path: VaultPath): Promise<string | undefined> {
    const bytes = await this.bytes(path);
    return bytes && (exactText(bytes) ?? decode(bytes).text);
  }

  /** Nothing where the file is missing or is not UTF-8. */
  async textIfAny(path: VaultPath): Promise<string | undefined> {
    const bytes = await this.bytes(path);
    return bytes && exactText(bytes);
  }

  async projectAt(folder: string): Promise<Project | undefined> {
    if (!this.projects.has(folder)) this.projects.set(folder, await this.files.projectAt?.(folder));
    return this.projects.get(folder);
  }

  /** Forgets what was written, and keeps what was read. */
  discard(): void {
    for (const [path, { before }] of this.touched) this.touched.set(path, { path, before, after: before });
  }

  /**
   * Files that grow come first, so that words moving between files are never in neither. Only a file that must go for
   * a folder to take its name, or the reverse, comes before them.
   */
  edits(): Edit[] {
    const growth = ({ before, after }: Edit) => (after?.length ?? -1) - (before?.length ?? -1);
    const edits = [...this.touched.values()].filter(({ before, after }) => !sameBytes(before, after));
    const made = edits.flatMap(({ path, before }) => (before ? [] : path));
    const isInTheWay = ({ path, after }: Edit) =>
      !after && made.some((each) => each.startsWith(`${path}/`) || path.startsWith(`${each}/`));
    const first = new Set(edits.filter(isInTheWay));
    return edits.sort((a, b) => Number(first.has(b)) - Number(first.has(a)) || growth(b) - growth(a));
  }

  /** A folder whose files this change has all removed is no longer there. */
  private async read(path: VaultPath): Promise<Uint8Array | undefined> {
    try {
      return await this.files.read(path);
    } catch (error) {
      if ((error as { code?: string }).code !== "EISDIR") throw error;
      const isEmptied = [...this.touched.values()].some((edit) => edit.before && edit.path.startsWith(`${path}/`));
      if (isEmptied && (await this.filesIn(path)).length === 0) return undefined;
      throw new Error(`${path} is a folder, where a file should be. Move it away and try again.`, { cause: error });
    }
  }

  private async editOf(path: VaultPath): Promise<Edit> {
    if (!this.touched.has(path)) {
      const before = await this.read(path);
      this.touched.set(path, { path, before, after: before });
    }
    return this.touched.get(path)!;
  }
}
