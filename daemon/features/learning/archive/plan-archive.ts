import * as z from "zod";
import type { Plan, Planning } from "../../../core/changes/plan.js";
import type { Conversation } from "../../../core/conversations/conversation.js";
import { quoted, storable, writeTurns } from "../../../core/conversations/write-turns.js";
import { linkBack } from "../../../core/links/link-back.js";
import { findLinkedFrom } from "../../../core/links/linked-from.js";
import { localDateTime, timeForName } from "../../../core/notes/dates.js";
import { writeProperties } from "../../../core/notes/properties.js";
import { fullNameOf, KEYS_PROPERTY, NAME_PROPERTY } from "../../../core/projects/project.js";
import { inertMarkdown } from "../../../core/safety/inert-markdown.js";
import { linesOf, linesWithEnds, spliceLines } from "../../../core/text/lines.js";
import { count, excerpt } from "../../../core/text/script.js";
import { noteNameOf, safeFileName, type VaultPath } from "../../../core/vault/paths.js";
import { archiveMessages } from "./messages.js";
import { planRemoval } from "./remove-turns.js";

/** Redacted turns for the archive. They start a new note if there is a `head`, and otherwise extend an existing one. */
export const addition = z.object({
  path: z.string(),
  head: z.string().optional(),
  /** The note that holds the earlier turns. It gets a link to this one. */
  continues: z.string().optional(),
  turns: z.string(),
  /** The ids of turns to remove. If it is set, no turns are added. */
  rewound: z.array(z.string()).optional(),
});
export type Addition = z.infer<typeof addition>;

/** The conversation's own title, or else its first words. Marks that a property would read as a link or a template are dropped. */
export function titleOf({ title, turns }: Conversation): string {
  const given = [title, turns.find(({ role }) => role === "user")?.text].find((text) => text?.trim());
  return excerpt(
    storable(given?.slice(0, 4000) ?? "Conversation")
      .replace(/\[\[|\]\]|<%|(?<=\])\(/g, " ")
      .replace(/\*\*|`/g, ""),
    60,
  );
}

/** The time makes the name unique, so links need no folder. */
export function noteNameFor(title: string, started: Date): string {
  return `${timeForName(started)} ${safeFileName(excerpt(title, 50))}`.trim();
}

const asProperty = (text: string) => excerpt(storable(text).replace(/\[\[|<%/g, " "), 500);

export function startNote(
  path: VaultPath,
  conversation: Conversation,
  { key, title, started, continues }: { key: string; title: string; started: Date; continues: VaultPath | undefined },
): Addition {
  const { source, project, repository, isOffRecord, preface, turns } = conversation;
  const properties = {
    title,
    date: localDateTime(started),
    source,
    ...(project && { project: asProperty(project) }),
    ...(repository && {
      [KEYS_PROPERTY]: repository.keys.join(" "),
      [NAME_PROPERTY]: asProperty(fullNameOf(repository)),
    }),
    conversation: key,
    ...(continues && { continues: `[[${noteNameOf(continues)}]]` }),
    ...(isOffRecord && { learn: false }),
  };
  const above = preface ? `\n${quoted(inertMarkdown(storable(preface)))}\n` : "";
  return {
    path,
    head: writeProperties(properties) + above,
    turns: writeTurns(turns),
  };
}

export async function planArchive(planning: Planning, additions: Addition[]): Promise<Plan> {
  const { overlay } = planning;
  const removals = additions.flatMap(({ path, rewound }) => (rewound ? { path, rewound } : []));
  if (removals.length > 0) return planRemoval(planning, removals);
  for (const { path, head, continues, turns } of additions) {
    const text = await overlay.text(path);
    // If the last turn is there already, it was written just before a crash.
    if (text?.includes(turns.slice(turns.lastIndexOf("^t-")))) continue;
    await overlay.write(path, text === undefined ? (head ?? "") + turns : withTurns(text, turns));
    if (continues) await linkBack(planning, continues, `[[${noteNameOf(path)}]]`);
  }
  const paths = [...new Set(additions.map(({ path }) => path))];
  const what = paths.length === 1 ? noteNameOf(paths[0]!) : count(paths.length, "conversation");
  const message =
    paths.length === 1
      ? archiveMessages.archivedOne({ name: what })
      : archiveMessages.archivedMany({ count: paths.length });
  return { summary: `Archive ${what}`, message };
}

function withTurns(text: string, turns: string): string {
  const lines = linesWithEnds(text);
  const section = findLinkedFrom(linesOf(text), true);
  // The turns go above the blank line that belongs to the "Linked from" section.
  const at = section ? section.start - Number(lines[section.start - 1]?.trim() === "") : lines.length;
  return spliceLines(text, at, at, turns);
}
