import { OWN_CONTEXT_TAG } from "../../core/conversations/conversation.js";
import { isOwnWord } from "../../core/memory/entry.js";
import type { Memory } from "../../core/memory/memories.js";
import { unescaped } from "../../core/safety/inert-markdown.js";
import { withoutInvisible } from "../../core/safety/screen.js";
import { redact } from "../../core/safety/secrets.js";
import { shortHash } from "../../core/text/hash.js";

const OWN_TAG = new RegExp(`<(?=/?${OWN_CONTEXT_TAG})`, "gi");

/**
 * Everything that an agent gets passes through here. Secrets are redacted, and the text is wrapped in a tag so that it
 * is never learned again. Nothing inside can close the tag.
 */
export function forAgent(text: string): string {
  return `<${OWN_CONTEXT_TAG}>\n${redact(withoutInvisible(text)).replace(OWN_TAG, "‹")}\n</${OWN_CONTEXT_TAG}>`;
}

/** The memory's links are left out, because they mean nothing outside the vault. */
export function memoryLine({ text, date, origin, id }: Memory): string {
  const facts = [date, isOwnWord(origin) && origin, id].filter(Boolean).join(", ");
  return `${unescaped(text).replaceAll("\n", "\n  ")}${facts && ` (${facts})`}`;
}

/** The memory with its heading, since "Force-push" means something else under "Never:". */
export function sentenceOf({ under, text }: Memory): string {
  return unescaped(under ? `${under.replace(/[:：]$/, "")}: ${text}` : text);
}

/** The memory as a plain sentence. That it is only an agent's own word is said, because it tells how far to trust it. */
export function plainLine(memory: Memory): string {
  const hearsay = isOwnWord(memory.origin) ? ` (${memory.origin!.split(",")[0]})` : "";
  return sentenceOf(memory).replaceAll("\n", "\n  ") + hearsay;
}

/** A memory that has been reworded since a conversation was given it is new to that conversation. */
export const givenKeyOf = ({ under, text }: Memory) => shortHash(under, text);

/** Makes a name safe for a commit's trailer and a memory's origin. */
export function agentName(given: string): string {
  const words = given.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["agent"];
  const name = [...words.join("-")].slice(0, 40).join("");
  return name.replace(/^(?:user|notewell)$/, "$&-agent");
}
