import { type ChildProcess, spawn } from "node:child_process";
import { messageOf } from "../../core/errors.js";
import type { DisplayText } from "../../core/i18n.js";
import { withoutFsyncWarning } from "./git.js";
import { gitMessages } from "../../portable/git/messages.js";

export interface RunResult {
  exitCode: number;
  stdout: string;
  /** If we ended the program, this says why instead. */
  stderr: DisplayText;
}

interface Run {
  cwd: string;
  env: Record<string, string | undefined>;
  /** These are set after the variables that would redirect git have been dropped from `env`. */
  pinned?: Record<string, string>;
  input?: string;
  signal?: AbortSignal | undefined;
  /** How long the program may be silent: before its first output, and after that. */
  silenceMs: { atFirst: number; later: number };
}

/** The user's SSH agent, proxy, credential helper and hooks may need any variable, but none may point git at another repository. */
const STEERS_GIT =
  /^git_(?:dir|work_tree|index_file|common_dir|namespace|prefix|object_directory|alternate_object_directories|trace.*)$/i;

const NO_PROMPTS = { GIT_TERMINAL_PROMPT: "0", GCM_INTERACTIVE: "never", SSH_ASKPASS_REQUIRE: "never" };
const KEPT_OUTPUT = 20_000;

/** Runs git with the user's own variables, for work that starts their programs. It never waits for a person. */
export function runAsUser(args: string[], { cwd, env, pinned, input, signal, silenceMs }: Run): Promise<RunResult> {
  const variables = Object.entries(env).filter(([name]) => !STEERS_GIT.test(name) && name !== "SSH_ASKPASS");
  const child = spawn("git", args, {
    cwd,
    env: { ...Object.fromEntries(variables), ...NO_PROMPTS, ...pinned },
    // A detached process has no terminal to prompt on, and can be killed with its children. simple-git cannot start
    // one.
    detached: process.platform !== "win32",
    windowsHide: true,
  });
  // A program may end without reading its input.
  child.stdin.on("error", () => undefined).end(input);

  return new Promise((resolve) => {
    const output = { stdout: "", stderr: "" };
    const finish = (exitCode: number, problem?: DisplayText) => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      resolve({ exitCode, stdout: output.stdout, stderr: problem ?? withoutFsyncWarning(output.stderr) });
    };
    const giveUp = (problem: DisplayText) => {
      killProcessTree(child);
      finish(-1, problem);
    };
    const stop = () => giveUp(gitMessages.stopping());
    const silent = () => giveUp(gitMessages.timedOut());
    let timer = setTimeout(silent, silenceMs.atFirst);
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => {
        output[name] = (output[name] + text).slice(-KEPT_OUTPUT);
        clearTimeout(timer);
        timer = setTimeout(silent, silenceMs.later);
      });
    }
    child.on("error", (error) => finish(-1, messageOf(error))).on("close", (code) => finish(code ?? -1));
    // A shared SSH connection outlives git, and keeps its pipes open.
    child.on("exit", (code) => setTimeout(() => finish(code ?? -1), 500).unref());
    if (signal?.aborted) stop();
    else signal?.addEventListener("abort", stop);
  });
}

function killProcessTree({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  try {
    if (process.platform !== "win32") process.kill(-pid, "SIGTERM");
    else spawn("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true }).on("error", () => undefined);
  } catch {
    // The process has just exited by itself.
  }
}
