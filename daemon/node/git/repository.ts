import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { NotewellError } from "../../core/errors.js";
import { isBlank } from "../../portable/blank.js";
import { makeFolder, readIfThere, sha256 } from "../disk/files.js";
import type { VaultFolder } from "../disk/vault-folder.js";
import { DamagedRepository } from "./damage.js";
import { Git } from "./git.js";
import { gitMessages } from "../../portable/git/messages.js";

/** Where a repository and Notewell's records in it lie. */
export type RepositoryPlace = Pick<Repository, "gitFolder" | "stateFolder">;

/** The repository that holds a vault, which may be one folder of something larger. */
export class Repository {
  /** Holds Notewell's untracked records. It is inside `.git`, so they survive `git clean` and a deleted cache. */
  readonly stateFolder: string;

  private constructor(
    /** Runs at the repository's top, so its paths start with `prefix`. */
    readonly git: Git,
    readonly top: string,
    readonly gitFolder: string,
    /** Holds the settings and branches. It differs from `gitFolder` in a linked work tree. */
    readonly commonFolder: string,
    /** The vault's path in the repository, with its closing slash; empty at the top. */
    readonly prefix: string,
  ) {
    this.stateFolder = join(gitFolder, "notewell", prefix === "" ? "vault" : sha256(prefix).slice(0, 12));
  }

  static async find(vault: VaultFolder, env: NodeJS.ProcessEnv): Promise<Repository | undefined> {
    const git = new Git(vault.root, env);
    const { exitCode, stdout, stderr } = await git.attempt([
      "rev-parse",
      "--show-toplevel",
      "--absolute-git-dir",
      "--git-common-dir",
      "--show-prefix",
    ]);
    // With an empty HEAD file, git sees no repository here, and would use one further up.
    if (isBlank(readIfThere(join(vault.root, ".git", "HEAD")))) throw new DamagedRepository();
    if (exitCode !== 0) {
      if (stderr.includes("not a git repository")) return undefined;
      throw new NotewellError(
        "unavailable",
        gitMessages.cannotOpen({ root: vault.root, cause: stderr.replace(/\s+/g, " ") }),
      );
    }
    const [top = "", gitFolder = "", commonFolder = "", prefix = ""] = stdout.toString().split("\n");
    // GIT_DIR is fixed, so that git does not use a repository further up if this one disappears.
    const found = new Repository(
      git.with(top, { GIT_DIR: gitFolder, GIT_WORK_TREE: top }),
      resolve(top),
      resolve(gitFolder),
      resolve(vault.root, commonFolder),
      prefix,
    );
    const isDisowned =
      prefix !== "" &&
      (await found.ignored([""])).length > 0 &&
      (await found.git.text(["ls-files", "--", prefix])) === "";
    return isDisowned ? undefined : found;
  }

  static async create(vault: VaultFolder, env: NodeJS.ProcessEnv): Promise<Repository> {
    const git = new Git(vault.root, env);
    await git.init((await git.getConfig("init.defaultBranch")) ?? "main");
    // History should hold the bytes as written, and show Chinese names as they are.
    await git.setConfig("core.autocrlf", "false");
    await git.setConfig("core.quotePath", "false");
    return (await Repository.find(vault, env))!;
  }

  /** Reads HEAD directly, because starting git is slow. Callers ask git if the files give no answer, as for a packed ref. */
  private branchInFile(): string | undefined {
    return this.lineOf("HEAD", /^ref: (refs\/heads\/(?!\.invalid$).+)$/);
  }

  private lineOf(name: string, pattern: RegExp): string | undefined {
    try {
      return pattern.exec(readFileSync(join(this.gitFolder, name), "utf8").trim())?.[1];
    } catch {
      return undefined;
    }
  }

  /** Limits a command to the vault. */
  get scope(): string[] {
    return ["--", this.prefix || "."];
  }

  /** The current branch as `refs/heads/…`, or undefined if HEAD is detached. */
  async branch(): Promise<string | undefined> {
    return this.branchInFile() ?? this.git.textIfAny(["symbolic-ref", "--quiet", "HEAD"]);
  }

  async head(): Promise<string | undefined> {
    const branch = this.branchInFile();
    return (
      (branch && this.lineOf(branch, /^([0-9a-f]{40,64})$/)) ??
      this.git.textIfAny(["rev-parse", "--quiet", "--verify", "HEAD^{commit}"])
    );
  }

  async treeOf(commit: string | undefined): Promise<string> {
    if (commit) return this.git.text(["rev-parse", `${commit}^{tree}`]);
    return this.inScratch((folder) =>
      this.git.text(["write-tree"], { env: { GIT_INDEX_FILE: join(folder, "index") } }),
    );
  }

  async tracks(path: string): Promise<boolean> {
    return (await this.git.text(["ls-files", "--", this.prefix + path])) !== "";
  }

  /** Returns those of the vault's paths that git's ignore rules match. */
  async ignored(paths: string[], which?: "tracked too"): Promise<string[]> {
    if (paths.length === 0) return [];
    // `check-ignore` rejects literal pathspecs, but a leading ./ keeps a name from being read as pathspec magic.
    const input = paths.map((path) => `./${this.prefix}${path}\0`).join("");
    const { stdout } = await this.git.attempt(["check-ignore", ...(which ? ["--no-index"] : []), "-z", "--stdin"], {
      input,
      env: { GIT_LITERAL_PATHSPECS: "0" },
    });
    return stdout
      .toString()
      .split("\0")
      .slice(0, -1)
      .map((path) => path.slice(`./${this.prefix}`.length));
  }

  /**
   * Runs work in a temporary folder. The write queue clears `scratch` before each job, so work that may run outside the
   * queue must use `hook-scratch`.
   */
  async inScratch<T>(work: (folder: string) => Promise<T>, area: "scratch" | "hook-scratch" = "scratch"): Promise<T> {
    makeFolder(join(this.stateFolder, area));
    const folder = mkdtempSync(join(this.stateFolder, area, "w"));
    try {
      return await work(folder);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
}
