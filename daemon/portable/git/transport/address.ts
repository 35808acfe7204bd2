import { isOnThisMachine } from "../../../kernel/model/connection.js";
import { RemoteFailure } from "./failure.js";
import { remoteMessages } from "./messages.js";

export interface HttpAddress {
  /** With no user name, password or closing slash. */
  url: string;
  origin: string;
  user: string;
  password: string;
  /** Whether a token may be sent: the line is encrypted, or never leaves this device. */
  isSafe: boolean;
}

const SSH = /^(?:(?:git\+)?ssh:\/\/|[^/:\s]+@[^/:\s]+:|[^/:\s]+\.[^/:\s]+:(?!\d+\/))/i;
/** GitHub's and GitLab's tokens, which people put in the place of the user name. */
const TOKEN = /^(?:gh[pousr]_|github_pat_|glpat-|[\da-f]{32,}$)/;

/** GitHub, GitLab and Gitea take any name with a token. This is the one that GitLab and Gitee document. */
export const DEFAULT_USER = "oauth2";

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** Undefined for an address that is not a web address. */
export function httpAddressOf(address: string): HttpAddress | undefined {
  if (!/^https?:\/\//i.test(address.trim())) return undefined;
  try {
    const { origin, pathname, protocol, username, password, search } = new URL(address);
    if (search) return undefined;
    return {
      url: origin + pathname.replace(/\/+$/, ""),
      origin,
      user: decoded(username),
      password: decoded(password),
      isSafe: protocol === "https:" || isOnThisMachine(origin),
    };
  } catch {
    return undefined;
  }
}

export function requireHttpAddress(address: string): HttpAddress {
  const parsed = httpAddressOf(address);
  if (parsed) return parsed;
  throw new RemoteFailure("address", remoteMessages[SSH.test(address.trim()) ? "sshAddress" : "notAnAddress"]());
}

/** Checks an address that is about to be saved in git's settings, where no secret may go. */
export function requireAddressToSave(address: string): void {
  const { user, password } = requireHttpAddress(address);
  if (password || TOKEN.test(user)) throw new RemoteFailure("address", remoteMessages.secretInAddress());
}

export function requireSendable({ isSafe }: HttpAddress, token: string): void {
  if (!isSafe) throw new RemoteFailure("address", remoteMessages.notEncrypted());
  if (/[^!-~]/.test(token)) throw new RemoteFailure("sign-in", remoteMessages.badToken());
}
