import { clipped, tagged } from "../../../kernel/model/material.js";
import type { ShownResult } from "../recall.js";

/** A passage as a model reads it. The model names it by `number`, so that it never has to write a path or a passage. */
export function passageTag(passage: ShownResult, number: number, maxLength: number, more = {}): string {
  const { path, heading, page, date, kind, agent, isUntrusted, hasHighlight, text } = passage;
  const author = hasHighlight ? "the book's author, in its quoted lines" : undefined;
  const by = agent ? `the agent ${agent}` : isUntrusted ? "someone else" : author;
  const facts = { number, ...more, note: path, heading, page, date, kind, by };
  return tagged("passage", clipped(text, maxLength), facts);
}
