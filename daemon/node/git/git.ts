import { type SimpleGit, simpleGit } from "simple-git";
import { messageOf, NotewellError } from "../../core/errors.js";
import { DamagedRepository, showsDamage } from "./damage.js";
import { gitMessages } from "../../portable/git/messages.js";

export const MIN_GIT_VERSION = "2.28";

interface GitOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
  config?: string[];
}

type Task<T> = (git: SimpleGit) => Promise<T>;

interface GitResult {
  exitCode: number;
  stdout: Buffer;
  stderr: string;
}

/** Git inherits only these variables. Others, such as the GIT_DIR of a hook that called us, must not redirect it. */
const INHERITED =
  /^(path|pathext|home|homedrive|homepath|userprofile|(local)?appdata|programdata|systemroot|comspec|te?mp|tmpdir|tz|user|logname|xdg_\w+|git_(config_(global|system|nosystem)|exec_path|ceiling_directories|(author|committer)_(name|email)))$/i;

const ENVIRONMENT = { LC_ALL: "C", GIT_LITERAL_PATHSPECS: "1", GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0" };

export const CONFIG = [
  // Hooks and file monitors can run any code, so they are off. `hooks/` runs pre-commit and pre-push after checking
  // them.
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  // By default git flushes neither objects nor refs, so a power cut can empty a commit that we have reported as made.
  "core.fsync=objects,reference,index",
  "core.fsyncMethod=fsync",
  // Git before 2.36 knows only this name.
  "core.fsyncObjectFiles=true",
  // A split index depends on a second file, and our private copy of the index must be complete by itself.
  "core.splitIndex=false",
  "core.safecrlf=false",
  // Without this, Git for Windows cannot see a file whose whole path is over 260 characters.
  "core.longpaths=true",
  "i18n.commitEncoding=UTF-8",
];

/** Newer versions of git warn about `core.fsyncObjectFiles` on every run. */
export const withoutFsyncWarning = (stderr: string) => stderr.replace(/^warning: core\.fsyncObjectFiles .*\n?/gim, "");

/** A filter that hangs must not hold the write queue for ever. */
const SILENCE_MS = 10 * 60_000;

export class Git {
  constructor(
    private readonly folder: string,
    readonly env: Record<string, string | undefined>,
    private readonly pinned: Record<string, string> = {},
  ) {}

  /** Returns a `Git` that runs in another folder, with extra environment variables. */
  with(folder: string, pinned: Record<string, string>): Git {
    return new Git(folder, this.env, { ...this.pinned, ...pinned });
  }

  /** Runs a command, and returns its exit code instead of throwing. */
  async attempt(args: string[], options?: GitOptions): Promise<GitResult> {
    return (await this.run(args, (git) => git.raw(args), options)).result;
  }

  async bytes(args: string[], options?: GitOptions): Promise<Buffer> {
    const result = await this.attempt(args, options);
    requireSuccess(args, result);
    return result.stdout;
  }

  async text(args: string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().replace(/\n$/, "");
  }

  /** Returns undefined if the command fails, which is how git answers "there is none". */
  async textIfAny(args: string[], options?: GitOptions): Promise<string | undefined> {
    const { exitCode, stdout } = await this.attempt(args, options);
    return exitCode === 0 ? stdout.toString().replace(/\n$/, "") : undefined;
  }

  async init(branch: string): Promise<void> {
    await this.checked(["init"], (git) => git.init(), { config: [`init.defaultBranch=${branch}`] });
  }

  async getConfig(key: string): Promise<string | undefined> {
    const { result, value } = await this.run(["config", key], (git) => git.getConfig(key));
    return result.exitCode === 0 ? (value.value ?? undefined) : undefined;
  }

  async setConfig(key: string, value: string): Promise<void> {
    await this.checked(["config", key], (git) => git.addConfig(key, value));
  }

  async remoteNames(): Promise<string[]> {
    return (await this.checked(["remote"], (git) => git.getRemotes())).map(({ name }) => name);
  }

  async addRemote(name: string, address: string): Promise<void> {
    await this.checked(["remote"], (git) => git.addRemote(name, address, ["--"]));
  }

  private async checked<T>(args: string[], task: Task<T>, options?: GitOptions): Promise<T> {
    const { result, value } = await this.run(args, task, options);
    requireSuccess(args, result);
    return value;
  }

  /** `task` runs one command. `args` names that command in errors, and lists the keys that `git config` may set. */
  private async run<T>(
    args: string[],
    task: Task<T>,
    { input, env = {}, config = [] }: GitOptions = {},
  ): Promise<{ result: GitResult; value: T }> {
    const inherited = Object.fromEntries(Object.entries(this.env).filter(([name]) => INHERITED.test(name)));
    const variables = { ...inherited, ...ENVIRONMENT, ...this.pinned, ...env };
    const settings = [...CONFIG, ...config];
    let result: GitResult | undefined;
    const git = simpleGit({
      baseDir: this.folder,
      config: settings,
      allowConfig: [...settings.map((setting) => setting.split("=")[0]!), ...(args[0] === "config" ? args : [])],
      allowEnvironment: Object.keys(variables),
      input: () => input,
      timeout: { block: SILENCE_MS },
      completion: { onClose: true, onExit: false },
      // By default, simple-git treats a failure with no stderr as a success, and decodes all output as UTF-8.
      errors: (_, { exitCode, stdOut, stdErr }) => {
        const stderr = withoutFsyncWarning(Buffer.concat(stdErr).toString()).trim();
        result = { exitCode, stdout: Buffer.concat(stdOut), stderr };
        return undefined;
      },
    });
    // simple-git waits 50 ms after a command with no output, ten times what most commands take. An empty chunk prevents
    // that.
    git.outputHandler((_, __, stderr) => process.nextTick(() => stderr.emit("data", Buffer.alloc(0))));
    let value: T;
    try {
      value = await task(git.env(variables));
    } catch (error) {
      throw new NotewellError("unavailable", gitMessages.couldNotRun({ command: args[0]!, cause: messageOf(error) }));
    }
    if (!result || result.stderr.includes("spawn git ENOENT")) {
      throw new NotewellError("unavailable", gitMessages.notInstalled());
    }
    return { result, value };
  }
}

function requireSuccess(args: string[], { exitCode, stderr }: GitResult): void {
  if (exitCode === 0) return;
  if (showsDamage(stderr)) throw new DamagedRepository();
  const cause = stderr.replace(/\s+/g, " ") || gitMessages.exitCode({ exitCode });
  throw new NotewellError("unavailable", gitMessages.failed({ command: args[0]!, cause }));
}

export function nulSeparated(paths: (string | Buffer)[]): Buffer {
  return Buffer.concat(paths.flatMap((path) => [Buffer.from(path), Buffer.of(0)]));
}
