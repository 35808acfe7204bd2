import * as z from "zod";
import { redactedExcerpt, redactKeepingLines } from "../../core/safety/secrets.js";
import { count } from "../../core/text/script.js";
import { clipped, tagged } from "../../kernel/model/material.js";
import { type Audience, defineTool } from "../../kernel/tools.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { ReadingDeps } from "./deps.js";
import { newTextOf, recentWriting, type Writing } from "./recent-writing.js";

/** The part of a skill's run that this tool needs. `readNote` throws for a note that the run may not see. */
const SKILL_RUN: Audience<{ context: { readNote(path: string): Promise<unknown> } }> = { name: "skill-run" };

const MAX = { notes: 40, characters: 24_000, ofKept: 400 };

export function recentNotesTool(deps: Pick<ReadingDeps, "index" | "now" | "openView" | "platform">) {
  return defineTool({
    audience: SKILL_RUN,
    name: "recent_notes",
    description:
      'Gives what the user wrote in the last days (7 unless given), by note. "change" is "new" for a new note, "added" for the sentences added to an older one, and "kept" for the opening of an article by someone else.',
    input: z.object({ days: z.number().min(1).max(90).optional() }),
    run: async ({ context }, { days = 7 }) => {
      const view = deps.openView();
      const written = await recentWriting(deps, view.layout, days);
      const readable: Writing[] = [];
      // The user's own words come before what they kept, and one more is read to tell whether any are left out.
      for (const each of written.sort((a, b) => Number(a.isKept) - Number(b.isKept))) {
        if (readable.length > MAX.notes) break;
        if (await context.readNote(each.note.path).catch(() => undefined)) readable.push(each);
      }
      const shown = showWriting(view, readable.slice(0, MAX.notes));
      if (readable.length > MAX.notes) shown.push(`Only ${count(MAX.notes, "note")} are shown. There are more.`);
      return shown.join("\n") || "Nothing was written or kept in those days.";
    },
  });
}

/** The policy is read here, after the last wait, because a private folder can move during one. */
function showWriting({ policy, layout }: VaultView, written: Writing[]): string[] {
  const notes = written
    .filter(({ note }) => !policy.isPrivate(note.path))
    .map((writing) => {
      const mask = (text: string) => redactKeepingLines(policy.mask(text, writing.note.path));
      const parts = writing.passages.map((passage, at) => {
        const heading = passage.headings.at(-1);
        const isRepeated = writing.isKept || heading === writing.passages[at - 1]?.headings.at(-1);
        return (heading && !isRepeated ? `## ${mask(heading)}\n` : "") + newTextOf(writing, passage, mask);
      });
      const text = parts.join("\n\n");
      return { ...writing, text: writing.isKept ? redactedExcerpt(text, MAX.ofKept) : text };
    });
  const share = fairShare(notes.map(({ text }) => text.length));
  return notes.map(({ note: { path }, date, isKept, isNew, text }) => {
    const change = isKept ? "kept" : isNew ? "new" : "added";
    return tagged("note", clipped(text, share), { path, date, topic: layout.topicOf(path), change });
  });
}

/** The length to cut the longest texts to, so that all fit and the short ones stay whole. */
function fairShare(lengths: number[]): number {
  let left = MAX.characters;
  for (const [at, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - at));
    if (length > share) return share;
    left -= length;
  }
  return MAX.characters;
}
