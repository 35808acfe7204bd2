import QuickLRU from "quick-lru";
import type { PathChange } from "../../../core/merge/tree.js";
import { Pace } from "../../../kernel/pace.js";
import type { Commit } from "../../../kernel/ports/history.js";
import { ByteCache } from "../objects/byte-cache.js";
import type { BuiltInRepository, CommitObject } from "../repository.js";
import { describeCommit } from "./commit-message.js";

export interface Visit {
  hash: string;
  commit: CommitObject;
}

/** A question about all of history. */
export interface PastQuery<Entry> {
  /** Names the question, together with `paths`. */
  name: string;
  /** Limits it to the commits that changed something at or below these. */
  paths?: string[];
  /** What a commit adds to the answer, if anything. It must depend on that commit alone. */
  read(visit: Visit): Entry | undefined | Promise<Entry | undefined>;
}

interface Answer {
  /** Newest first. */
  entries: unknown[];
  /** For some recent commits, how many of the last entries are the answer for that commit. */
  counts: Map<string, number>;
}

/** A sync replays the newest commits, so an answer is kept for this many of the commits below them too. */
const MAX_COUNTS = 1000;
const NAMES_CACHE_BYTES = 12_000_000;
const pasts = new WeakMap<BuiltInRepository, Past>();

/** Our paths use Unicode form NFC, but a name that came from a Mac may be stored as NFD. */
export const spellingsOf = (path: string) => [...new Set([path, path.normalize("NFD")])];

/** Walks the current branch as `git log` does, and remembers the answers, so that a new commit costs one step. */
export class Past {
  private readonly answers = new QuickLRU<string, Answer>({ maxSize: 16 });
  private names = new ByteCache<string[]>(NAMES_CACHE_BYTES);
  private edges = new Set<string>();

  private constructor(readonly repository: BuiltInRepository) {}

  static of(repository: BuiltInRepository): Past {
    return pasts.get(repository) ?? pasts.set(repository, new Past(repository)).get(repository)!;
  }

  /** Begin each query with this. It forgets what was learnt while history ended elsewhere. */
  async head(): Promise<string | undefined> {
    const [head, edges] = await Promise.all([this.repository.head(), this.repository.shallow.read()]);
    if ([...edges].join() !== [...this.edges].join()) {
      this.edges = edges;
      this.answers.clear();
      this.names = new ByteCache(NAMES_CACHE_BYTES);
    }
    return head;
  }

  /** True for a commit whose parents were not fetched. What it changed is unknown. */
  isEdge(hash: string): boolean {
    return this.edges.has(hash);
  }

  get edgeList(): string {
    return [...this.edges].join();
  }

  async visit(hash: string): Promise<Visit> {
    return { hash, commit: await this.repository.objects.readCommit(hash) };
  }

  /** A merge changes nothing, and a commit with no parent adds every file. */
  async changesOf(hash: string): Promise<Map<string, PathChange>> {
    return (await this.repository.graph.stepsOf([hash], "plain"))[0]!.paths;
  }

  async namesChangedBy(hash: string): Promise<string[]> {
    let names = this.names.get(hash);
    if (!names) {
      names = [...(await this.changesOf(hash)).keys()];
      this.names.set(hash, names, 2 * names.join("").length + 40 * names.length);
    }
    return names;
  }

  /** An edge names no files, or its message would seem to be about every file in the vault. */
  async describe({ hash, commit }: Visit): Promise<Commit> {
    return describeCommit(hash, commit, this.isEdge(hash) ? [] : await this.namesChangedBy(hash));
  }

  private async contentAt(hash: string | undefined, paths: string[]): Promise<string> {
    const { graph } = this.repository;
    const entries = await Promise.all(paths.map(async (path) => (hash ? graph.entryAt(hash, path) : undefined)));
    return entries.map((entry) => entry && entry.mode + entry.id).join();
  }

  /**
   * Yields commits newest first. With `paths` it leaves out those that changed nothing there, and of a merge that took
   * them from one parent it follows only that parent. Whenever all that is left is exactly the history of one
   * commit, it asks `isKnown` whether to stop there.
   */
  async *walk(head: string, paths?: string[], isKnown?: (hash: string) => boolean): AsyncGenerator<Visit, void> {
    const [waiting, seen, pace] = [[await this.visit(head)], new Set([head]), new Pace()];
    // Until one line of commits has ended, nothing that was seen can be an ancestor of the only one that waits.
    for (let hasEnded = false; waiting.length > 0;) {
      if (waiting.length === 1 && !hasEnded && isKnown?.(waiting[0]!.hash)) return;
      const next = waiting.shift()!;
      let { parents } = next.commit;
      let isShown = true;
      const content = paths && (await this.contentAt(next.hash, paths));
      for (const parent of !paths ? [] : parents.length > 0 ? parents : [undefined]) {
        if ((await this.contentAt(parent, paths!)) !== content) continue;
        [parents, isShown] = [parent ? [parent] : [], false];
        break;
      }
      hasEnded ||= parents.length === 0;
      if (isShown) yield next;
      for (const hash of parents.filter((parent) => !seen.has(parent))) {
        seen.add(hash);
        const parent = await this.visit(hash);
        const at = waiting.findIndex(({ commit }) => commit.committedSeconds < parent.commit.committedSeconds);
        waiting.splice(at < 0 ? waiting.length : at, 0, parent);
      }
      if (pace.isDue) await pace.pause();
    }
  }

  /** Answers a query for a commit, or for the current branch, oldest first. */
  async ask<Entry>(query: PastQuery<Entry>, at?: string): Promise<Entry[]> {
    const current = await this.head();
    const head = at ?? current;
    if (!head) return [];
    const key = JSON.stringify([query.name, query.paths, this.edgeList]);
    const known = this.answers.get(key);
    const found: unknown[] = [];
    const starts = new Map<string, number>();
    let kept: number | undefined;
    let older: [string, number][] = [];
    const isKnown = (hash: string) => {
      if ((kept = known?.counts.get(hash)) === undefined) {
        if (starts.size < MAX_COUNTS) starts.set(hash, found.length);
        return false;
      }
      const counts = [...known!.counts];
      older = counts.slice(counts.findIndex(([each]) => each === hash));
      return true;
    };
    for await (const visit of this.walk(head, query.paths, isKnown)) {
      const entry = await query.read(visit);
      if (entry !== undefined) found.push(entry);
    }
    const entries = found.concat(kept ? known!.entries.slice(-kept) : []);
    const newer = [...starts].map(([hash, start]) => [hash, entries.length - start] as const);
    this.answers.set(key, { entries, counts: new Map([...newer, ...older].slice(0, MAX_COUNTS)) });
    return [...entries].reverse() as Entry[];
  }

  /** The commits whose message passes a test, oldest first. */
  commitsWhere(name: string, test: (commit: CommitObject) => boolean): Promise<Commit[]> {
    return this.ask({ name, paths: [""], read: (visit) => (test(visit.commit) ? this.describe(visit) : undefined) });
  }
}
