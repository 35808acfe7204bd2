import { randomInt } from "node:crypto";
import { excerpt } from "../core/text/script.js";

export type Action = "adopt" | "setup" | "edit" | "remember" | "forget" | "capture" | "undo";

export interface Description {
  id: string;
  summary: string;
  actor: "user" | "notewell";
  device: string;
  action: Action;
  undoes?: string;
}

export const TRAILERS = {
  id: "Notewell-Change",
  actor: "Notewell-Actor",
  device: "Notewell-Device",
  action: "Notewell-Action",
  undoes: "Notewell-Undoes",
} as const;

/** No look-alikes, and no hex digit first, so that an id is never taken for a number or a commit hash. */
const FIRST = "ghjkpqrstvwxyz";
const LATER = "0123456789abcdefghjkmnpqrstvwxyz";

export function newChangeId(): string {
  return [FIRST, ...Array<string>(9).fill(LATER)].map((choices) => choices[randomInt(choices.length)]).join("");
}

/** The subject is kept to one line, so that no text of the user's can pose as a trailer. */
export function messageFor(description: Description): string {
  const trailers = Object.entries(TRAILERS).flatMap(([field, name]) => {
    const value = description[field as keyof typeof TRAILERS];
    return value === undefined ? [] : `${name}: ${value}\n`;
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
