import { createHash } from "node:crypto";
import { appendFileSync, constants, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import type { Line } from "../../core/pdf/lines.js";
import type { PdfText } from "../../kernel/ports/pdf-reader.js";
import { makeFolder, uniqueName } from "../disk/files.js";
import type { VaultFolder } from "../disk/vault-folder.js";

const CACHE = ".notewell/cache/pdf";
/** Increase this, and `INDEX_FORMAT`, when the same file would give other paragraphs. Every PDF is then read again. */
const TEXT_FORMAT = 1;

/** A page's lines, which are null if it is damaged, or some time that was spent on the next page. */
export type Step = { page: number; lines: Line[] | null } | { seconds: number };

/** The key has 52 bits, so that the index can hold it as the file's `contentHash`. */
export const keyOfPdf = (bytes: Uint8Array) =>
  parseInt(createHash("sha256").update(`${TEXT_FORMAT}\n`).update(bytes).digest("hex").slice(0, 13), 16);

/**
 * What is saved of one PDF: its text once it has been read, and until then a log of its pages, so that a command that
 * runs out of time loses none. Anything that cannot be saved or loaded is simply read from the PDF again.
 */
export class CachedText {
  constructor(
    private readonly folder: string | undefined,
    private readonly key: number,
  ) {}

  /** The text is compressed mainly for gzip's checksum. */
  text(): PdfText | undefined {
    return this.attempt("gz", (file) => JSON.parse(gunzipSync(readFileSync(file)).toString()) as PdfText);
  }

  save(text: PdfText): void {
    this.attempt("gz", (file) => {
      const temporary = `${file}.${uniqueName()}`;
      try {
        writeFileSync(temporary, gzipSync(JSON.stringify(text)), { flag: "wx" });
        renameSync(temporary, file);
      } finally {
        rmSync(temporary, { force: true });
      }
    });
    this.attempt("log", (file) => rmSync(file));
  }

  steps(): Step[] {
    return (this.attempt("log", (file) => readFileSync(file, "utf8").split("\n")) ?? []).flatMap((line) => {
      try {
        return JSON.parse(line) as Step;
      } catch {
        return [];
      }
    });
  }

  /** Each step starts with a line break, which ends any line that a kill has cut short. */
  log(step: Step): void {
    const flag = constants.O_WRONLY | constants.O_CREAT | constants.O_APPEND | constants.O_NOFOLLOW;
    this.attempt("log", (file) => appendFileSync(file, `\n${JSON.stringify(step)}`, { flag: flag as never }));
  }

  private attempt<T>(extension: string, use: (file: string) => T): T | undefined {
    if (this.folder === undefined) return undefined;
    try {
      makeFolder(this.folder);
      return use(join(this.folder, `${this.key}.${extension}`));
    } catch {
      return undefined;
    }
  }
}

/** Gives nothing on a disk that is full or cannot be written, where PDFs are still read. */
export function cacheFolderOf(vault: VaultFolder): string | undefined {
  try {
    vault.untracked("cache");
    return vault.fileOf(CACHE);
  } catch {
    return undefined;
  }
}

export async function pruneTexts(vault: VaultFolder, keys: () => ReadonlySet<number>): Promise<void> {
  try {
    const folder = vault.fileOf(CACHE);
    const [names, kept] = [await readdir(folder), keys()];
    for (const name of names) {
      if (!name.endsWith(".gz") || !kept.has(parseInt(name, 10))) await rm(join(folder, name), { force: true });
    }
  } catch {
    // Most vaults have no such folder.
  }
}
