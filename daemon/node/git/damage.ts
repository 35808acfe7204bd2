import { existsSync } from "node:fs";
import { join } from "node:path";
import { NotewellError } from "../../core/errors.js";
import { statOf } from "../disk/files.js";
import { gitMessages } from "../../portable/git/messages.js";

/** Git's own files are corrupt. Neither the user nor the remote is the cause. */
export class DamagedRepository extends NotewellError {
  constructor() {
    super("unavailable", gitMessages.damaged());
  }
}

const DAMAGE_PATTERNS =
  /object file .* is empty|loose object .* is corrupt|index file (?:smaller than expected|corrupt)|bad index file|bad signature 0x|reference broken|branch appears to be broken|unable to read tree|bad tree object|invalid object \d+ \w+ for/i;

/** Lines that start with `remote:` are about the other side's repository. */
export function showsDamage(stderr: string): boolean {
  return stderr.split(/[\r\n]/).some((line) => !line.startsWith("remote:") && DAMAGE_PATTERNS.test(line));
}

/** Tells a damaged branch from a new one: true if a branch with no readable commit once had one. */
export function hasLostItsCommit(commonFolder: string, branch: string): boolean {
  return existsSync(join(commonFolder, branch)) || Boolean(statOf(join(commonFolder, "logs", branch))?.size);
}
