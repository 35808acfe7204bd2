import { NotewellError } from "../../../core/errors.js";
import type { DisplayText } from "../../../core/i18n.js";
import { toBase64 } from "../../../core/text/base64.js";
import { comparableText } from "../../../core/text/encodings.js";
import { excerpt } from "../../../core/text/script.js";
import { type ChatAdapter, ChatFailure, type IncomingFile } from "../adapter.js";
import { chatFilesChange } from "../changes.js";
import type { ChatDeps } from "../deps.js";
import { chatMessages as messages } from "../messages.js";
import type { ActionOf, Outcome, Task } from "../task.js";
import { thoughtFrom, undoButton, undoOf, whereKept } from "./keep.js";
import { holdsKey } from "./read.js";

const MB = 1024 * 1024;
const MAX_BYTES = 20 * MB;
const DOWNLOAD_MS = 300_000;
/** SVG, HTML, archives and documents with macros are left out, because they can hold code. */
const AS_THEY_ARE =
  /^(?:png|jpe?g|gif|webp|avif|bmp|heic|pdf|epub|mp3|m4a|wav|og[ag]|opus|flac|aac|amr|mp4|mov|webm|mkv|docx|xlsx|pptx)$/;
/** These are saved as `.txt`, since a note or a data file would be read as the owner's own. */
const AS_TEXT = /^(?:txt|md|markdown|csv|tsv|jsonl?|ya?ml|log)$/;

type Downloaded = { name: string; extension: string; base64: string } | { problem: DisplayText };

async function download(
  { stopping }: ChatDeps,
  adapter: ChatAdapter | undefined,
  file: IncomingFile,
): Promise<Downloaded> {
  const name = excerpt(file.name, 80);
  if (!adapter) return { problem: messages.fileFailed({ name, cause: messages.disconnected() }) };
  const [, stem = "", given = ""] = /^(.*)\.([^.]*)$/s.exec(file.name) ?? [];
  const isText = AS_TEXT.test(given.toLowerCase());
  if (!isText && !AS_THEY_ARE.test(given.toLowerCase())) return { problem: messages.fileKind({ name }) };
  const maxBytes = Math.min(MAX_BYTES, adapter.limits.fileBytes);
  const tooLarge = { problem: messages.fileTooLarge({ name, max: Math.round(maxBytes / MB) }) };
  if ((file.size ?? 0) > maxBytes) return tooLarge;
  try {
    const bytes = await adapter.download(file, AbortSignal.any([stopping, AbortSignal.timeout(DOWNLOAD_MS)]));
    if (bytes.length > maxBytes) return tooLarge;
    if (isText && holdsKey(comparableText(bytes))) return { problem: messages.fileHoldsKey({ name }) };
    return { name: stem, extension: isText ? "txt" : given.toLowerCase(), base64: toBase64(bytes) };
  } catch (error) {
    if (!(error instanceof ChatFailure)) throw error;
    if (error.kind !== "permanent") throw new NotewellError("unavailable", error.detail);
    return { problem: messages.fileFailed({ name, cause: error.detail }) };
  }
}

/** The caption is kept even if no file can be. */
export async function keepFiles(
  deps: ChatDeps,
  adapter: ChatAdapter | undefined,
  task: Task,
  action: ActionOf<"files">,
) {
  const { text, isForwarded } = action;
  const files = [];
  const problems: DisplayText[] = [];
  for (const file of action.files) {
    const got = await download(deps, adapter, file);
    if ("base64" in got) files.push(got);
    else problems.push(got.problem);
  }
  const onlyCaption = (): Outcome => ({
    replies: problems.map((problem) => ({ text: problem })),
    next: text.trim() === "" ? [] : [{ kind: "keep", text, isForwarded }],
  });
  if (files.length === 0) return onlyCaption();

  const view = deps.openView();
  const thought = text.trim() === "" ? undefined : await thoughtFrom(deps, view, text, isForwarded);
  const input = { text: thought?.text ?? "", topic: thought?.filing.topic, isForwarded, files };
  const names = action.files.map(({ name }) => name).join(", ");
  try {
    const reply = await deps.writes.submit(chatFilesChange, input, task.ticket);
    const kept = { text: whereKept(view, reply, task), choices: [undoButton(undoOf(reply, text.trim() || names))] };
    return { replies: [...onlyCaption().replies, kept] };
  } catch (error) {
    if (!(error instanceof NotewellError) || error.code === "unavailable") throw error;
    problems.push(messages.fileFailed({ name: names, cause: error.detail }));
    return onlyCaption();
  }
}
