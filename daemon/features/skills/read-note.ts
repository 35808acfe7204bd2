import { NotewellError } from "../../core/errors.js";
import type { Note } from "../../core/notes/note.js";
import { textOfPages } from "../../core/pdf/pdf-note.js";
import { redactKeepingLines } from "../../core/safety/secrets.js";
import { cleanText } from "../../core/text/lines.js";
import { isPdfPath, isWithin, toVaultPath, type VaultPath } from "../../core/vault/paths.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { SkillsDeps } from "./deps.js";
import { skillMessages } from "./messages.js";

export type ReadNoteDeps = Pick<SkillsDeps, "index" | "learning">;

export interface ShownNote {
  path: VaultPath;
  text: string;
}

/**
 * Reads a note for a model or an agent, with its secrets redacted. Only an indexed note that is not private can be read,
 * which rules out files that are hidden, excluded or outside the vault.
 */
export async function readNote({ index, learning }: ReadNoteDeps, view: VaultView, given: string): Promise<ShownNote> {
  const [, pdf, page] = /^(?:\[\[)?(.+\.pdf)#page=(\d+)(?:[&|].*|\]\])?$/i.exec(given) ?? [];
  const wanted = toVaultPath(pdf ?? given.replace(/^\[\[|(?:[#|].*)?\]\]$/g, ""));
  await index.ready();
  if (view.layout.owns(wanted)) await index.refresh(wanted);
  const note = await index.find(wanted);
  const path = note?.path;
  const whole =
    note && (await (isPdfPath(note.path) ? pdfText(index, note, page) : view.overlay().readable(note.path)));
  const isRaw = path && !isPdfPath(path) && isWithin(path, view.layout.inbox) && (await learning.isRawTranscript(path));
  // The policy is read after the last wait, because a private folder can move during one.
  const text = path && whole !== undefined ? view.policy.shown(path, cleanText(whole)) : undefined;
  if (!path || text === undefined) throw new NotewellError("not-found", skillMessages.notReadable({ given }));
  if (isRaw) throw new NotewellError("conflict", skillMessages.rawTranscript({ path }));
  return { path, text: redactKeepingLines(text) };
}

/** One page of a PDF, or all of them with their numbers. Only the index has this text. */
async function pdfText(index: ReadNoteDeps["index"], { path, passages }: Note, page: string | undefined) {
  if (!(await index.isUnchanged(path))) return undefined;
  const pages = textOfPages(passages);
  if (page !== undefined) return pages.get(Number(page)) ?? `[Page ${page} has no text]`;
  return [...pages].map(([number, text]) => `[Page ${number}]\n${text}`).join("\n\n");
}
