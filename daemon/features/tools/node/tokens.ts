import { REDACTED } from "../../../core/safety/secrets.js";
import type { Server } from "../settings.js";

export const SECRET_NAME = /token|key|secret|passw|auth|credential/i;

/** A shorter value is a switch, such as `1`, and removing it would garble every reply. */
const MIN_LENGTH = 6;

/** Gives a function that removes a server's tokens from a text, as they are or as JSON or an address would spell them. */
export function tokenRemover({ secrets, bearer, url, command = [] }: Server): (text: string) => string {
  const inAddress = [...(url ? new URL(url).searchParams : [])].filter(([name]) => SECRET_NAME.test(name));
  const inCommand = command.flatMap((word, at) => {
    const [, flag = "", value = command[at + 1]] = /^(--?[\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    return SECRET_NAME.test(flag) && value && !value.startsWith("-") ? value : [];
  });
  const forms = [...Object.values(secrets), bearer ?? "", ...inAddress.map(([, value]) => value), ...inCommand]
    .filter((token) => token.length >= MIN_LENGTH)
    .flatMap((token) => [token, JSON.stringify(token).slice(1, -1), encodeURIComponent(token)])
    .sort((a, b) => b.length - a.length);
  return (text) => forms.reduce((rest, form) => rest.replaceAll(form, REDACTED), text);
}
