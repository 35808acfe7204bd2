import { NotewellError } from "../../../core/errors.js";
import { guardianMessages } from "../messages.js";

export interface Repository {
  owner: string;
  repo: string;
}

const NAME = /^(?:https:\/\/github\.com\/|git@github\.com:)?(\w[\w-]{0,38})\/(?!\.+\/?$)([\w.-]{1,100}?)(?:\.git)?\/?$/;

/** Reads `OWNER/REPO`, or the address that a browser or `git remote` shows. GitHub ignores case, so we fold it. */
export function parseRepository(given: string): Repository {
  const [, owner, repo] = NAME.exec(given.trim().toLowerCase()) ?? [];
  if (!owner || !repo) throw new NotewellError("invalid", guardianMessages.badRepository({ given }));
  return { owner, repo };
}

export const fullName = ({ owner, repo }: Repository) => `${owner}/${repo}`;
