import { existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { editText, english } from "../../../core/i18n.js";
import { excerpt } from "../../../core/text/script.js";
import { type Upstream, withoutLogin } from "../../../portable/git/sync/upstream.js";
import { RemoteFailure } from "../../../portable/git/transport/failure.js";
import { DamagedRepository, showsDamage } from "../damage.js";
import { blankObjects } from "../repair.js";
import type { Repository } from "../repository.js";
import type { RunResult } from "../run-as-user.js";
import { overNetwork } from "./network.js";

const FAILURES = [
  ["disk", /^(?!remote:).*(?:No space left on device|Disk quota exceeded|Out of diskspace)/im],
  [
    "moved",
    /\((?:fetch first|non-fast-forward|incorrect old value.*|reference already exists)\)|is at \w+ but expected|reference already exists/,
  ],
  [
    "sign-in",
    /Authentication failed|Permission denied|Permission to .* denied|could not read (?:Username|Password)|unable to get password|Host key verification failed|returned error: 40[13]|Repository not found|repository '.*' not found|access denied|Too many authentication failures/i,
  ],
  ["refused", /\[remote rejected\]|^remote: (?:error|fatal)|certificate|transport '.*' not allowed|--mirror/im],
] as const;

const PROGRESS_LINE = /\d%|^(?:remote: )?(?:Enumerating|Counting|Total|Delta)|^(?:hint:|To |Done$)/;

/** Returns the first two informative lines, in a form that fits inside a sentence. */
function summarizeOutput(output: string): string {
  const lines = output.split(/[\r\n]/).map((line) => line.replace(/\s+/g, " ").trim());
  const telling = lines.filter((line) => line !== "" && !PROGRESS_LINE.test(line)).slice(0, 2);
  const said = telling.join(" ").replace(/\b(?:fatal|error): /g, "");
  return excerpt(withoutLogin(said), 240).replace(/\.$/, "");
}

/** A failure as git's output tells it. */
export class TransportFailure extends RemoteFailure {
  constructor({ stdout, stderr }: Omit<RunResult, "exitCode">) {
    const output = `${english(stderr)}\n${stdout}`;
    super(
      FAILURES.find(([, pattern]) => pattern.test(output))?.[0] ?? "unreachable",
      editText(stderr, (text) => summarizeOutput(`${text}\n${stdout}`)),
    );
  }
}

const LOCK_WAIT_MS = 2000;

/** All that a sync does over the network. */
export class Transport {
  constructor(
    private readonly repository: Repository,
    private readonly env: NodeJS.ProcessEnv,
    readonly signal: AbortSignal,
  ) {}

  /** Fetches the remote's branch and returns its tip, or undefined if there is no such branch. No local ref moves. */
  async fetch({ remote, branch }: Upstream, known: string): Promise<string | undefined> {
    const tip = await this.tipOf(remote, branch);
    if (tip === undefined || tip === known || (await this.isComplete(tip))) return tip;
    await this.run(["fetch", "--progress", "--no-tags", "--no-recurse-submodules", "--refmap=", "--", remote, branch]);
    if (!(await this.isComplete(tip))) {
      throw new TransportFailure({ stdout: "", stderr: "the remote has moved (fetch first)" });
    }
    if (this.usesLfs) await this.run(["lfs", "fetch", remote, tip]);
    return tip;
  }

  /** Pushes the commit. It never forces. */
  async push({ remote, branch }: Upstream, commit: string): Promise<void> {
    if (this.usesLfs) await this.run(["lfs", "push", remote, commit]);
    const flags = ["--porcelain", "--progress", "--no-follow-tags", "--recurse-submodules=no"];
    await this.run(["push", ...flags, "--", remote, `${commit}:${branch}`]);
  }

  /** The branch to sync with at an address: the one wanted, unless the remote lacks it and has a default of its own. */
  async branchAt(address: string, wanted: string): Promise<string> {
    const listed = await this.run(["ls-remote", "--symref", "--", address, "HEAD", wanted]);
    const hasWanted = listed.split("\n").some((line) => line.endsWith(`\t${wanted}`));
    return (!hasWanted && /^[0-9a-f]+\tHEAD$/m.test(listed) && /^ref: (\S+)\tHEAD$/m.exec(listed)?.[1]) || wanted;
  }

  /** Updates the remote-tracking ref. A failure is ignored, because the ref is only a record. */
  async track({ tracking }: Upstream, commit: string | undefined): Promise<void> {
    const { git, top } = this.repository;
    const lock = resolve(top, await git.text(["rev-parse", "--git-path", `${tracking}.lock`]));
    // A running git holds this lock for an instant, so one that outlasts the wait was left by a killed git.
    for (let waited = 0; existsSync(lock) && waited < LOCK_WAIT_MS; waited += 50) await setTimeout(50);
    rmSync(lock, { force: true });
    await git.attempt(["update-ref", "-m", "notewell", ...(commit ? [tracking, commit] : ["-d", tracking])]);
  }

  /**
   * We run Git LFS ourselves. It normally transfers files from hooks and filters, but hooks are off and a filter cannot
   * sign in.
   */
  private get usesLfs(): boolean {
    return existsSync(join(this.repository.commonFolder, "lfs", "objects"));
  }

  private async tipOf(remote: string, branch: string): Promise<string | undefined> {
    const listed = await this.run(["ls-remote", "--", remote, branch]);
    return listed
      .split("\n")
      .find((line) => line.endsWith(`\t${branch}`))
      ?.split("\t")[0];
  }

  /** A fetch that was cut short can leave a commit without its files. */
  private async isComplete(commit: string): Promise<boolean> {
    const args = ["rev-list", "--objects", "--quiet", commit, "--not", "HEAD", "--"];
    return (await this.repository.git.attempt(args)).exitCode === 0;
  }

  private async run(args: string[]): Promise<string> {
    const result = await overNetwork(this.repository, this.env, args, this.signal);
    if (result.exitCode === 0) return result.stdout;
    // Git reports some damage to this repository as a refusal by the remote.
    if (showsDamage(english(result.stderr)) || (await blankObjects(this.repository)).length > 0) {
      throw new DamagedRepository();
    }
    throw new TransportFailure(result);
  }
}
