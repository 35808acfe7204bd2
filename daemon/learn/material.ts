import { OWN_CONTEXT_TAG } from "../core/conversations/conversation.js";
import { withoutInvisible } from "../core/safety/screen.js";
import { redact } from "../core/safety/secrets.js";
import { excerpt } from "../core/text/script.js";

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
    /<(?=\/?(?:turn|conversation|memory|skill|note|thought|entry|feedback|observation|declined|passage|pair|request|item|topic|payload)\b)/gi,
    "‹",
  );
  return `<${tag}${listed.join("")}>${inert.includes("\n") ? `\n${inert}\n` : inert}</${tag}>`;
}

export const brief = (text: string, most: number) => excerpt(redact(text), most);

/** The start and end of a long text, which is where people say what they want. */
export function clipped(text: string, most: number): string {
  if (text.length <= most) return text;
  // Before it is cut, or half a key would pass for harmless.
  const safe = redact(text);
  if (safe.length <= most) return safe;
  const whole = (part: string) => part.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
  return `${whole(safe.slice(0, most * 0.6))}\n[… left out …]\n${whole(safe.slice(-most * 0.4))}`;
}

/** A prompt's parts under their headings. An empty part is left out. */
export function underHeadings(parts: Record<string, string[]>): string {
  return Object.entries(parts)
    .flatMap(([heading, lines]) => (lines.length > 0 ? `# ${heading}\n${lines.join("\n")}` : []))
    .join("\n\n");
}

/** Marked, so that the chat it is pasted into does not teach it back to us. */
export const toPaste = (text: string) => `<${OWN_CONTEXT_TAG}>\n${text}\n</${OWN_CONTEXT_TAG}>`;
