import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Git, MIN_GIT_VERSION } from "../../../daemon/node/git/git.js";

/** An app that is started from the Dock does not get the shell's PATH. */
const MAC_FOLDERS = ["/opt/homebrew/bin", "/usr/local/bin"];

export function withUsualPath(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return process.platform === "darwin" ? { ...env, PATH: [...MAC_FOLDERS, env.PATH].join(delimiter) } : { ...env };
}

/** Without Apple's developer tools, `/usr/bin/git` only opens a window that offers to install them. */
async function isAppleStub(env: NodeJS.ProcessEnv): Promise<boolean> {
  const folder = env.PATH?.split(delimiter).find((each) => existsSync(join(each, "git")));
  if (process.platform !== "darwin" || folder !== "/usr/bin") return false;
  return new Promise((resolve) => execFile("/usr/bin/xcode-select", ["-p"], (error) => resolve(error !== null)));
}

/** Whether a git that is new enough runs. It has to be run, because a sandbox such as Snap can hide it. */
export async function hasSystemGit(folder: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  if (await isAppleStub(env)) return false;
  const said = await new Git(folder, env).text(["version"]).catch(() => "");
  const version = /\d+\.\d+/.exec(said)?.[0];
  return version !== undefined && version.localeCompare(MIN_GIT_VERSION, "en", { numeric: true }) >= 0;
}
