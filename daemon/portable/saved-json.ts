import { isMessage } from "../core/i18n.js";
import { type Fields, isFields } from "../core/json-fields.js";

const SUFFIX = ":message";

/**
 * Writes a state file's JSON. A message is saved as its English text, with the whole message in a field beside it. An
 * earlier release expects a string there, and would otherwise take the file for damaged and forget all of it.
 */
export function toSavedJson(data: unknown): string {
  return JSON.stringify(data, function (this: unknown, _, value: unknown) {
    if (isMessage(this) || !isFields(value) || !Object.values(value).some(isMessage)) return value;
    const fields = Object.entries(value).flatMap(([key, field]) =>
      isMessage(field)
        ? [
            [key, field.en],
            [key + SUFFIX, field],
          ]
        : [[key, field]],
    );
    return Object.fromEntries(fields) as unknown;
  });
}

export function fromSavedJson(json: string): unknown {
  // A reviver makes parsing several times slower, and most files hold no message.
  if (!json.includes(SUFFIX)) return JSON.parse(json);
  return JSON.parse(json, function (this: Fields, key, value: unknown) {
    const message = this[key + SUFFIX];
    return isMessage(message) && message.en === value ? message : value;
  });
}
