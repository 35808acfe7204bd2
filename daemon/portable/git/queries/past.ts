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
  head: string;
  /** Newest first. */
  found: { hash: string; entry: unknown }[];
}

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
   * them from one parent it follows only that parent. It stops, and returns true, when only `known` is left to walk.
   */
  async *walk(head: string, paths?: string[], known?: string): AsyncGenerator<Visit, boolean> {
    const [waiting, seen, pace] = [[await this.visit(head)], new Set([head]), new Pace()];
    while (waiting.length > 0) {
      if (waiting.length === 1 && waiting[0]!.hash === known) return true;
      const next = waiting.shift()!;
      let { parents } = next.commit;
      let isShown = true;
      const content = paths && (await this.contentAt(next.hash, paths));
      for (const parent of !paths ? [] : parents.length > 0 ? parents : [undefined]) {
        if ((await this.contentAt(parent, paths!)) !== content) continue;
        [parents, isShown] = [parent ? [parent] : [], false];
        break;
      }
      if (isShown) yield next;
      for (const hash of parents.filter((parent) => !seen.has(parent))) {
        seen.add(hash);
        const parent = await this.visit(hash);
        const at = waiting.findIndex(({ commit }) => commit.committedSeconds < parent.commit.committedSeconds);
        waiting.splice(at < 0 ? waiting.length : at, 0, parent);
      }
      if (pace.isDue) await pace.pause();
    }
    return false;
  }

  /** Answers a query for a commit, or for the current branch, oldest first. */
  async ask<Entry>(query: PastQuery<Entry>, at?: string): Promise<Entry[]> {
    const current = await this.head();
    const head = at ?? current;
    if (!head) return [];
    const key = JSON.stringify([query.name, query.paths, this.edgeList]);
    const known = this.answers.get(key);
    let found: Answer["found"] = [];
    const walk = this.walk(head, query.paths, known?.head);
    let step = await walk.next();
    for (; !step.done; step = await walk.next()) {
      const entry = await query.read(step.value);
      if (entry !== undefined) found.push({ hash: step.value.hash, entry });
    }
    if (step.value) {
      // After a wrong clock, the walk may have passed some of the known commits already.
      const passed = new Set(found.map(({ hash }) => hash));
      found = found.concat(known!.found.filter(({ hash }) => !passed.has(hash)));
    }
    this.answers.set(key, { head, found });
    return found.map(({ entry }) => entry as Entry).reverse();
  }

  /** The commits whose message passes a test, oldest first. */
  commitsWhere(name: string, test: (commit: CommitObject) => boolean): Promise<Commit[]> {
    return this.ask({ name, paths: [""], read: (visit) => (test(visit.commit) ? this.describe(visit) : undefined) });
  }
}
