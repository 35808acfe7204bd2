import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { basename } from "node:path";
import { NotewellError } from "../../../../core/errors.js";
import type { Message } from "../../../../core/i18n.js";
import { MEGABYTE } from "../../../../core/limits.js";
import { causeOf } from "../../../../core/system-errors.js";
import { comparableText, decode } from "../../../../core/text/encodings.js";
import { existingFile } from "../../../../node/disk/existing-file.js";
import type { VaultFolder } from "../../../../node/disk/vault-folder.js";
import type { Clipping, Clippings } from "../../import/highlights/highlight.js";
import { isKindleClippings, readKindle } from "../../import/highlights/kindle.js";
import { highlightMessages } from "../../import/highlights/messages.js";
import { importMessages } from "../../messages.js";
import type { HighlightsFile } from "../../platform.js";
import { isReadwiseCsv, readReadwise } from "./readwise.js";

const MAX_MEGABYTES = 50;
const SAMPLE_BYTES = 64 * 1024;

/** Recognises a file of highlights by its content. For a folder or any other file it returns nothing. */
export function openHighlights(vault: VaultFolder, given: string): HighlightsFile | undefined {
  const file = existingFile(vault, given);
  if (!statSync(file).isFile()) return undefined;
  try {
    const source = sourceOf(file);
    return source && { file, vaultPath: vault.pathOf(file), source, ...clippingsIn(file, source) };
  } catch (error) {
    const code = error instanceof NotewellError ? error.code : "invalid";
    throw new NotewellError(code, importMessages.cannotImport({ file, cause: causeOf(error) }));
  }
}

function startOf(file: string): Uint8Array {
  const [handle, bytes] = [openSync(file, "r"), new Uint8Array(SAMPLE_BYTES)];
  try {
    return bytes.subarray(0, readSync(handle, bytes));
  } finally {
    closeSync(handle);
  }
}

function sourceOf(file: string): HighlightsFile["source"] | undefined {
  const sample = comparableText(startOf(file));
  if (isKindleClippings(sample)) return "Kindle";
  // An agent's memory may describe the columns of an export in its first lines.
  if (!/\.mdc?$/i.test(file) && isReadwiseCsv(sample)) return "Readwise";
  const problem = problemByName(basename(file));
  if (problem) throw new NotewellError("invalid", problem);
  return undefined;
}

/** A file with one of these names was meant as highlights, so an error about agents' memory would not help. */
function problemByName(name: string): Message | undefined {
  if (/\.[ct]sv$/i.test(name)) return highlightMessages.notReadwise();
  if (/\.(?:xlsx?|ods|numbers)$/i.test(name)) return highlightMessages.workbook();
  return /^(?:my clippings|我的剪贴).*\.txt$/i.test(name) ? highlightMessages.notKindle() : undefined;
}

function clippingsIn(file: string, source: HighlightsFile["source"]): Clippings {
  if (statSync(file).size > MAX_MEGABYTES * MEGABYTE) {
    throw new NotewellError("too-large", highlightMessages.tooLarge({ limit: MAX_MEGABYTES }));
  }
  const { text, damage } = decode(readFileSync(file));
  if (text === undefined) {
    throw new NotewellError("invalid", source === "Readwise" ? highlightMessages.notUtf8Table() : damage);
  }
  const { clippings, problems } = source === "Kindle" ? readKindle(text) : readReadwise(text);
  // A few damaged bytes cost only the records that they are in.
  const isDamaged = ({ title, author, text, notes }: Clipping) =>
    damage !== undefined && [title, author, text, ...notes].some((words) => words.includes("\uFFFD"));
  return {
    clippings: clippings.filter((each) => !isDamaged(each)),
    problems: [...problems, ...clippings.filter(isDamaged).map(({ title }) => highlightMessages.damaged({ title }))],
  };
}
