import { isFields } from "../../core/json-fields.js";
import { UNSEEN } from "../../core/text/unseen.js";

const escaped = (character: string) =>
  character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Spells out the characters that a person would not see, such as `\u200b`. */
export const visible = (text: string) => text.replace(UNSEEN, escaped);

export const visibleLine = (text: string) => visible(text.replace(/[ \t\r\n]+/g, " ").trim());

/** JSON that hides nothing, and that parses back to the very same value. */
export const visibleJson = (value: unknown) => visible(JSON.stringify(value, null, 2));

/** JSON that does not depend on the order of an object's fields. */
export const canonicalJson = (value: unknown) =>
  JSON.stringify(value, (_, each: unknown) =>
    isFields(each) ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))) : each,
  );

export const newId = () => crypto.randomUUID().slice(0, 8);
