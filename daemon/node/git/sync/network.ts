import { CONFIG } from "../git.js";
import type { Repository } from "../repository.js";
import { runAsUser, type RunResult } from "../run-as-user.js";
import { tokenLogins } from "./tokens.js";

const PLAIN_SSH = "ssh -o BatchMode=yes -o ConnectTimeout=20 -o ServerAliveInterval=15";

/**
 * A credential helper that waits for a person prints nothing. A transfer reports progress, except during the server's
 * checks.
 */
const SILENCE_MS = { atFirst: 30_000, later: 180_000 };

/** Runs git against a remote, with the user's own set-up for signing in. */
export async function overNetwork(
  repository: Repository,
  env: NodeJS.ProcessEnv,
  args: string[],
  signal: AbortSignal,
): Promise<RunResult> {
  // Only Windows needs the check: elsewhere ssh finds no terminal to ask on, whatever command starts it.
  const ssh =
    process.platform === "win32" && !env.GIT_SSH && (await repository.git.getConfig("core.sshCommand")) === undefined;
  const settings = [...CONFIG, "credential.interactive=false", ...(ssh ? [`core.sshCommand=${PLAIN_SSH}`] : [])];
  const logins = await tokenLogins(repository, env, args);
  settings.push(...logins.settings);
  return runAsUser([`--git-dir=${repository.gitFolder}`, ...settings.flatMap((each) => ["-c", each]), ...args], {
    cwd: repository.top,
    env,
    pinned: { LC_ALL: "C", ...logins.variables },
    signal,
    silenceMs: SILENCE_MS,
  });
}
