import { execFile } from "node:child_process";
import { join } from "node:path";
import * as z from "zod";
import { byName, type State, type StateFile } from "../../../kernel/ports/state.js";
import { type Checkout, statIfAny } from "./checkout.js";

const walk = z.object({
  /** Tells this clone from an earlier one in the same folder. */
  clone: z.string(),
  /** Changes with every commit. */
  tip: z.string(),
  commits: z.array(z.string()),
  /** A long history is not walked again before this time, whatever is committed. */
  restsUntil: z.number(),
  isFailed: z.boolean(),
});
const record = z.object({ clones: byName(walk) });
type Walk = z.infer<typeof walk>;

const SLOW_MS = 300;
/** A repository that has a remote is known without its first commit, so a prompt does not wait long for that. */
const TIMEOUT_MS = { withRemote: 2000, without: 20_000 };
const REST_MS = { afterFailure: 3_600_000, afterSlow: 30 * 86_400_000 };
const MAX = { clones: 1000, commits: 4 };
const INHERITED = /^(?:path|pathext|systemroot)$/i;

const stampOf = (path: string) => {
  const stats = statIfAny(path);
  return stats ? `${stats.mtimeMs}:${stats.size}` : "";
};

/** Finds the first commit of each clone, and keeps it on the device, so that a prompt seldom has to run git. */
export class FirstCommits {
  private readonly saved: StateFile<z.infer<typeof record>>;
  private readonly running = new Map<string, Promise<string[]>>();

  constructor(
    state: State,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    this.saved = state.open("first-commits", record);
  }

  /** The current one comes first. The clone's earlier ones follow, so that amending it does not make a new project. */
  of({ commonFolder }: Checkout, hasRemote: boolean): Promise<string[]> {
    const found =
      this.running.get(commonFolder) ??
      this.find(commonFolder, hasRemote).finally(() => this.running.delete(commonFolder));
    this.running.set(commonFolder, found);
    return found;
  }

  private async find(folder: string, hasRemote: boolean): Promise<string[]> {
    const stats = statIfAny(folder);
    const clone = `${stats?.ino}:${stats?.birthtimeMs}`;
    const tip = ["logs/HEAD", "refs/heads", "reftable", "shallow"].map((name) => stampOf(join(folder, name))).join();
    const saved = this.saved.read().clones[folder];
    const last = saved?.clone === clone ? saved : undefined;
    const [earlier, started] = [last?.commits ?? [], Date.now()];
    if (last && ((last.tip === tip && !last.isFailed) || started < last.restsUntil)) return earlier;
    // The oldest commit of a shallow clone is only where its history was cut.
    if (statIfAny(join(folder, "shallow"))) return earlier;

    const failed = { clone, tip, commits: earlier, restsUntil: started + REST_MS.afterFailure, isFailed: true };
    // A hook may be ended before git answers, and the next one must not start the same long walk.
    if (hasRemote) this.save(folder, failed);
    const roots = await this.walk(folder, hasRemote ? TIMEOUT_MS.withRemote : TIMEOUT_MS.without);
    if (!roots) {
      this.save(folder, failed);
      return earlier;
    }
    const commits = [...new Set([...roots.slice(-1), ...earlier])];
    // The very first is always kept, since the project's note may know no other.
    const kept = commits.length > MAX.commits ? commits.toSpliced(-2, 1) : commits;
    const isSlow = kept.length > 0 && Date.now() - started > SLOW_MS;
    this.save(folder, {
      clone,
      tip,
      commits: kept,
      restsUntil: isSlow ? started + REST_MS.afterSlow : 0,
      isFailed: false,
    });
    return kept;
  }

  /**
   * Lists root commits, the oldest last. The main branch counts too, because a branch such as gh-pages has a root of
   * its own. `rev-list` runs no hook, filter or monitor, and with no protocol allowed a partial clone cannot fetch.
   */
  private walk(folder: string, timeout: number): Promise<string[] | undefined> {
    const env = {
      ...Object.fromEntries(Object.entries(this.env).filter(([name]) => INHERITED.test(name))),
      ...{ GIT_ALLOW_PROTOCOL: "none", GIT_NO_LAZY_FETCH: "1", GIT_NO_REPLACE_OBJECTS: "1" },
    };
    const tips = ["HEAD", "refs/heads/main", "refs/heads/master", "refs/remotes/origin/HEAD"];
    const options = ["--first-parent", "--max-parents=0", "--ignore-missing"];
    const args = [
      "--no-pager",
      `--git-dir=${folder}`,
      "-c",
      "core.fsmonitor=false",
      "rev-list",
      ...options,
      ...tips,
      "--",
    ];
    // Windows looks for a program in the current folder first, and that may be the project's.
    const cwd = this.env.SystemRoot ?? this.env.SYSTEMROOT ?? "/";
    return new Promise((resolve) => {
      execFile("git", args, { env, cwd, timeout, windowsHide: true }, (error, stdout) =>
        resolve(error ? undefined : (stdout.match(/^[\da-f]+$/gm) ?? [])),
      );
    });
  }

  private save(folder: string, latest: Walk): void {
    try {
      this.saved.update(({ clones }) => {
        for (const old of Object.keys(clones).slice(0, -MAX.clones)) delete clones[old];
        clones[folder] = latest;
      });
    } catch {
      // An agent's sandbox may forbid writing here, which only makes the next look-up slower.
    }
  }
}
