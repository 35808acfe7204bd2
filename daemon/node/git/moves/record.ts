import { closeSync, constants, openSync, readdirSync, readSync } from "node:fs";
import { isPlainFile } from "../../../core/merge/tree.js";
import { comparableText } from "../../../core/text/encodings.js";
import { sketchOf } from "../../../core/text/sketch.js";
import { foldedPath, isNotePath, isPdfPath, type VaultPath } from "../../../core/vault/paths.js";
import { covers, namesNote } from "../../../core/vault/private-folders.js";
import { type FollowedFile, type PastFiles, placesRecord } from "../../../portable/moves/record.js";
import { readJsonIfValid, sha256 } from "../../disk/files.js";
import { readNote } from "../../disk/read-note.js";
import { type FoundFile, scan } from "../../disk/scan.js";
import type { VaultFolder } from "../../disk/vault-folder.js";
import type { Repository } from "../repository.js";
import { BlobStore } from "../sync/objects.js";
import { entriesIn } from "../sync/trees.js";

const PDF_END_BYTES = 64 * 1024;

export const readRecord = (file: string) => readJsonIfValid(file, placesRecord) ?? placesRecord.parse({});

export async function filesAt(vault: VaultFolder, places: string[]): Promise<Map<VaultPath, FoundFile>> {
  const files = new Map<VaultPath, FoundFile>();
  for (const place of places) {
    let level = [""];
    for (const [depth, part] of place.split("/").entries()) {
      const isLast = depth === place.split("/").length - 1;
      level = level.flatMap((folder) =>
        namesInFolder(vault, folder).flatMap((name) =>
          (isLast ? namesNote(part, name) : foldedPath(part) === foldedPath(name))
            ? `${folder && `${folder}/`}${name}`
            : [],
        ),
      );
    }
    for (const start of level) for (const [path, found] of (await scan(vault, start)).files) files.set(path, found);
  }
  return files;
}

function namesInFolder(vault: VaultFolder, folder: string): string[] {
  try {
    return readdirSync(folder === "" ? vault.root : vault.fileOf(folder)).map((name) => name.normalize("NFC"));
  } catch {
    return [];
  }
}

/** A PDF ends with its id and the places of its parts, which tell it from any other without reading all of it. */
const pdfSignature = (size: number, bytes: Uint8Array) => `${size} ${sha256(bytes.subarray(-PDF_END_BYTES))}`;

function readPdfSignature({ file, size }: FoundFile): string {
  let descriptor: number | undefined;
  try {
    const end = Buffer.alloc(Math.min(size, PDF_END_BYTES));
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW);
    return readSync(descriptor, end, 0, end.length, size - end.length) > 0 ? pdfSignature(size, end) : "";
  } catch {
    return "";
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Only notes and PDFs are read, since agents can get their text. Another file is matched by its name and size. */
export function textOf(path: VaultPath, found: FoundFile): string {
  if (isPdfPath(path)) return readPdfSignature(found);
  const read = isNotePath(path) ? readNote(found) : undefined;
  // A private note in another encoding is not indexed, but it must be followed, since it may be converted later.
  return typeof read === "object" ? (read.text ?? (read.bytes ? comparableText(read.bytes) : "")) : "";
}

/** The notes and PDFs that a place last held in git, for a place that moved before this device had seen it. */
export async function filesInHistory(repository: Repository, place: string): Promise<PastFiles | undefined> {
  const { git, prefix } = repository;
  const patterns = ["", ".md", ".canvas"].map((ending) => `:(icase,literal)${prefix}${place}${ending}`);
  const last = await git.textIfAny(
    ["log", "-n1", "--no-show-signature", "--format=%H %ct %P", "HEAD", "--", ...patterns],
    { env: { GIT_LITERAL_PATHSPECS: "0" } },
  );
  const [commit, seconds, ...parents] = last?.split(" ") ?? [];
  const files = new Map<VaultPath, FollowedFile>();
  for (const each of [commit, ...parents].filter(Boolean) as string[]) {
    const held = [...(await entriesIn(repository, each))]
      .map(([path, entry]) => [path.slice(prefix.length).normalize("NFC"), entry] as const)
      .filter(([path, entry]) => covers(place, path) && (isNotePath(path) || isPdfPath(path)) && isPlainFile(entry));
    const blobs = new BlobStore(repository, each);
    await blobs.load(held.flatMap(([path, entry]) => (isPdfPath(path) ? [] : entry)));
    for (const [path, entry] of held) {
      // PDFs are loaded one at a time, because a folder of them may not fit in memory.
      const store = isPdfPath(path) ? new BlobStore(repository, each) : blobs;
      if (store !== blobs) await store.load([entry]);
      const bytes = store.bytes(entry);
      const text = isPdfPath(path) ? pdfSignature(bytes.length, bytes) : comparableText(bytes);
      files.set(path, { stamp: "", identity: "", size: bytes.length, sketch: sketchOf(text) });
    }
    if (files.size > 0) return { at: Number(seconds) * 1000, commit: each, files };
  }
  return undefined;
}
