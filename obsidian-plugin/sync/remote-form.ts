import type { Client } from "../client/client.js";
import { checkbox, type Form } from "../ui/form.js";
import { t } from "../words/index.js";

const MAX_NAME_LENGTH = 25;

interface TypedRemote {
  address: string;
  token: string;
  isPrivate: boolean;
}

/** Adds the fields for a remote to a form, and returns a function that reads them. */
export function remoteFields(form: Form, parent = form.el, current?: string): () => TypedRemote {
  const words = t.sync;
  const placeholder = "https://github.com/you/notes.git";
  const address = form.field(
    "remote",
    words.address,
    { type: "url", value: current, placeholder, hint: words.addressHint },
    parent,
  );
  const hint = current ? `${words.tokenHint} ${words.tokenKept}` : words.tokenHint;
  const token = form.field("token", words.token, { type: "password", hint }, parent);
  const isPrivate = current ? undefined : checkbox(parent, "is-private", words.privateChoice, false);
  return () => ({ address: address.value.trim(), token: token.value.trim(), isPrivate: isPrivate?.checked ?? false });
}

/** Saves the token, then syncs with this address. `current` is the address that the vault has now. */
export async function connectRemote(client: Client, { address, token, isPrivate }: TypedRemote, current?: string) {
  if (address === "") throw new Error(t.run.fillIn([t.sync.address]));
  // Git would keep a password or a token that is part of the address in a file inside the vault. Some sites need the
  // user's name there, which is shorter than any token.
  const login = /^https?:\/\/([^/]*)@/i.exec(address)?.[1] ?? "";
  if (login.includes(":") || login.length > MAX_NAME_LENGTH) throw new Error(t.sync.loginInAddress);
  if (token) await client.engine.remote.setSyncToken(address, token);
  if (address === current) return client.call("sync", {});
  return client.call("sync/remote", { address, ...(isPrivate && { remoteIsPrivate: true }) });
}
