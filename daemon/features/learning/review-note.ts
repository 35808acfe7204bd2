import * as z from "zod";
import type { Overlay } from "../../core/changes/overlay.js";
import { quoted } from "../../core/conversations/write-turns.js";
import type { GateResult } from "../../core/gate/gate.js";
import { proposal } from "../../core/gate/proposal.js";
import { english } from "../../core/i18n.js";
import { inertMarkdown } from "../../core/safety/inert-markdown.js";
import { asCodeBlock } from "../../core/text/code-spans.js";
import { shortHash } from "../../core/text/hash.js";
import { cleanText } from "../../core/text/lines.js";
import { excerpt } from "../../core/text/script.js";
import type { Layout } from "../../core/vault/layout.js";
import type { VaultPath } from "../../core/vault/paths.js";
import { fieldsOfJson } from "../../kernel/model/reply-json.js";

const record = z.object({
  id: z.string().regex(/^\w+$/),
  date: z.string(),
  summary: z.string(),
  proposal,
  /** The day on which it lapses if it has had no answer. Without one it waits for good. */
  lapses: z.string().optional(),
});

export interface Pending extends z.infer<typeof record> {
  path: VaultPath;
  /** True if the note's name and text are as Notewell wrote them, so that removing it loses nothing of the user's. */
  isUntouched: boolean;
}

/** The id of the proposal that a note in `Review/` is named after. */
export const idInName = (path: VaultPath) => / (\w+)\.md$/.exec(path)?.[1];

const checksumOf = (text: string) => shortHash(cleanText(text).trimEnd());
const checksumField = (checksum: string) => `,"checksum":"${checksum}"`;

/**
 * Release 0.1 would ignore a proposal's project, and accept it into general memory. Such a proposal is therefore saved
 * under another name, and that release passes over its note.
 */
function jsonOf({ proposal: proposed, ...about }: z.infer<typeof record>): string {
  const hasProject = JSON.stringify(proposed).includes('"project":{');
  const json = JSON.stringify({ ...about, [hasProject ? "projectProposal" : "proposal"]: proposed });
  return json.replace(/[<`~]/g, (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`);
}

/** What a note in `Review/` shows of a proposal. */
export type Shown = Pick<GateResult, "summary" | "review" | "citations" | "diff">;

export function reviewNote(pending: z.infer<typeof record>, { review, citations, diff }: Shown): string {
  const { id, date, summary, lapses, proposal: proposed } = pending;
  const { reason, told } = proposed;
  const quotes = [
    ...citations.map(({ quote, link }) => `${quoted(inertMarkdown(quote))}\n\n${link}`),
    ...(told ? [`${quoted(inertMarkdown(told))}\n\nYour own words.`] : []),
  ];
  const memory = proposed.kind === "memory" && [
    proposed.project ? `## Memory for ${inertMarkdown(excerpt(proposed.project.name, 80))}` : "## Memory",
    quoted(inertMarkdown(proposed.text)),
    ...(proposed.replaces ? ["It replaces:", quoted(inertMarkdown(proposed.replaces.text))] : []),
  ];
  const shown = [
    `---\ndate: ${date}\n---`,
    `# ${inertMarkdown(summary)}`,
    inertMarkdown(`${english(review ?? "")} ${excerpt(reason, 1000)}`.trim()),
    `Run \`notewell review accept ${id}\` or \`notewell review reject ${id}\`. Deleting this note rejects it too; editing it does not change what is proposed.`,
    ...(lapses ? [`With no answer it lapses on ${lapses}, unless you have edited this note.`] : []),
    ...(memory || []),
    ...(quotes.length > 0 ? ["## Evidence", ...quotes] : []),
    ...(memory ? [] : ["## Change", inertMarkdown(asCodeBlock(diff, "diff"))]),
  ].join("\n\n");
  const noteWith = (json: string) => `${shown}\n\n> [!info]- For Notewell\n${quoted(asCodeBlock(json, "json"))}\n`;
  const json = jsonOf(pending);
  return noteWith(`${json.slice(0, -1)}${checksumField(checksumOf(noteWith(json)))}}`);
}

/** Oldest first. */
export async function pendingReviews(overlay: Overlay, layout: Layout): Promise<Pending[]> {
  const pending: Pending[] = [];
  for (const path of await overlay.notesIn(layout.review)) {
    const text = cleanText((await overlay.readable(path)) ?? "");
    const json = text.split("\n").findLast((line) => line.startsWith('> {"id":'));
    const fields = z.record(z.string(), z.unknown()).safeParse(fieldsOfJson(json ?? "")).data ?? {};
    const { data } = record.safeParse({ proposal: fields.projectProposal, ...fields });
    if (!data) continue;
    const checksum = typeof fields.checksum === "string" ? fields.checksum : "";
    const isUntouched =
      idInName(path) === data.id && checksumOf(text.replace(checksumField(checksum), "")) === checksum;
    pending.push({ ...data, path, isUntouched });
  }
  return pending.sort((a, b) => a.date.localeCompare(b.date));
}
