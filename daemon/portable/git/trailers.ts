import { excerpt } from "../../core/text/script.js";
import type { CommitDescription } from "../../kernel/ports/history.js";

export const TRAILERS = {
  id: "Notewell-Change",
  actor: "Notewell-Actor",
  device: "Notewell-Device",
  agent: "Notewell-Agent",
  action: "Notewell-Action",
  undoes: "Notewell-Undoes",
  accepts: "Notewell-Accepts",
  subject: "Notewell-Subject",
  text: "Notewell-Lesson",
  reason: "Notewell-Reason",
  evidence: "Notewell-Evidence",
  quote: "Notewell-Quote",
  sealed: "Notewell-Sealed",
} as const;

/** The lines that mark a commit which records a lesson, undoes or forgets something, or changes a skill. */
export const LESSON_MARKS: { name: string; value?: string }[] = [
  { name: TRAILERS.subject },
  { name: TRAILERS.undoes },
  ...["skill", "forget", "lapse", "reject"].map((value) => ({ name: TRAILERS.action, value })),
];

export const MAX_TRAILER = 2000;

/** The subject and each value are kept to one line, so that no text of the user's can pose as a trailer. */
export function messageFor(description: CommitDescription): string {
  const trailers = Object.entries(TRAILERS).flatMap(([field, name]) => {
    const value = description[field as keyof typeof TRAILERS];
    return value === undefined ? [] : `${name}: ${field === "sealed" ? value : excerpt(value, MAX_TRAILER)}\n`;
  });
  return `${excerpt(description.summary, 120)}\n\n${trailers.join("")}`;
}

export function readTrailers(lines: string[]): Partial<Record<keyof typeof TRAILERS, string>> {
  return Object.fromEntries(
    Object.entries(TRAILERS).flatMap(([field, name]) => {
      const line = lines.find((each) => each.startsWith(`${name}: `));
      return line ? [[field, line.slice(name.length + 2).trim()]] : [];
    }),
  );
}
