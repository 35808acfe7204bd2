import { OWN_CONTEXT_TAG } from "../../core/conversations/conversation.js";
import type { DisplayText, Message } from "../../core/i18n.js";
import { withoutInvisible } from "../../core/safety/screen.js";
import { redact } from "../../core/safety/secrets.js";
import { modelMessages } from "./messages.js";

/** Wraps material in a tag that nothing inside it can close or imitate. */
export function tagged(
  tag: string,
  text: string,
  attributes: Record<string, string | number | undefined> = {},
): string {
  const listed = Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined || value === "" ? [] : ` ${name}="${String(value).replace(/["<>\s]+/g, " ")}"`,
  );
  const inert = withoutInvisible(text).replace(
    /<(?=\/?(?:turn|conversation|memory|skill|note|thought|entry|feedback|observation|declined|passage|pair|request|item|topic|payload|outside)\b)/gi,
    "‹",
  );
  return `<${tag}${listed.join("")}>${inert.includes("\n") ? `\n${inert}\n` : inert}</${tag}>`;
}

/** The start and end of a long text, which is where people say what they want. */
export function clipped(text: string, limit: number): string {
  const { head, tail } = clip(text, limit);
  return tail === undefined ? head : `${head}\n[… left out …]\n${tail}`;
}

function clip(text: string, limit: number): { head: string; middle?: string; tail?: string } {
  if (text.length <= limit) return { head: text };
  // Secrets are redacted before the text is cut, because half a key would not be recognised.
  const safe = redact(text);
  if (safe.length <= limit) return { head: safe };
  const whole = (part: string) => part.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
  const [head, tail] = [whole(safe.slice(0, limit * 0.6)), whole(safe.slice(-limit * 0.4))];
  return { head, middle: safe.slice(head.length, -tail.length), tail };
}

/** Tells the user what `clipped` leaves out of a text, if anything. */
export function clippingNotice(name: DisplayText, text: string, limit: number): Message | undefined {
  const { head, middle } = clip(text, limit);
  if (middle === undefined) return undefined;
  const first = head.split("\n").length;
  const last = first + middle.trimEnd().split("\n").length - 1;
  const lines = first === last ? modelMessages.line({ first }) : modelMessages.lines({ first, last });
  return modelMessages.clipped({ name, limit, length: middle.length, lines });
}

/** A prompt's parts under their headings. An empty part is left out. */
export function underHeadings(parts: Record<string, string[]>): string {
  return Object.entries(parts)
    .flatMap(([heading, lines]) => (lines.length > 0 ? `# ${heading}\n${lines.join("\n")}` : []))
    .join("\n\n");
}

/** The text is marked, so that Notewell does not later learn it from the chat that it was pasted into. */
export const toPaste = (text: string) => `<${OWN_CONTEXT_TAG}>\n${text}\n</${OWN_CONTEXT_TAG}>`;
