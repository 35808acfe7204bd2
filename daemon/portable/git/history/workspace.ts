import { sameBytes } from "../../../core/changes/overlay.js";
import { LIMITS, MEGABYTE } from "../../../core/limits.js";
import type { Entry } from "../../../core/merge/tree.js";
import { Layout, STATE_FOLDER } from "../../../core/vault/layout.js";
import { asObsidianSpells, foldedPath, isWithin } from "../../../core/vault/paths.js";
import type { BuiltInHost } from "../host.js";
import { type Flag, type GitIndex, parseIndex } from "./git-index.js";
import { type OuterRules, PathRules } from "./path-rules.js";
import { recordsIn, textOf } from "./saved.js";
import { StatCache } from "./stat-cache.js";

export type Tracked = Map<string, Entry>;

/** A phone must hold a file several times over to commit and push it. */
const PHONE_FILE_BYTES = 20 * MEGABYTE;

/** The plugin's code, and on a phone this very repository. */
export const isPluginFolder = (path: string) => /(?:^|\/)\.[^/]+\/plugins\/notewell(?:\/|$)/i.test(path);

/** What committing and checking out have in common: the host, its records, and what is worth remembering between calls. */
export class Workspace {
  readonly records: ReturnType<typeof recordsIn>;
  readonly maxFileBytes: number;
  /** The names on the disk that stand for a tracked file which git spells in another letter case or Unicode form. */
  aliases = new Map<string, string>();
  /** Whether the user tracked a file despite its ignore rule, by path and rule. */
  readonly forced = new Map<string, boolean>();
  private cache: Promise<StatCache> | undefined;
  private tree: { commit: string; files: Tracked } | undefined;
  private lastIndex: { bytes: Uint8Array; index: GitIndex | undefined } | undefined;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(readonly host: BuiltInHost) {
    this.records = recordsIn(host.repository.storage);
    this.maxFileBytes = host.isShared ? LIMITS.committedFileBytes : PHONE_FILE_BYTES;
  }

  /** Edits are still committed while the settings are invalid, so the last valid ones apply then. */
  get layout(): Layout {
    return new Layout(this.host.settings.lastValid().folder);
  }

  /** Returns a test of whether the user's edits to a path are committed. */
  scope(): (path: string) => boolean {
    const { layout } = this;
    if (this.host.scope === "vault") return () => true;
    return (path) => layout.owns(path.normalize("NFC")) || isWithin(path, STATE_FOLDER);
  }

  stats(): Promise<StatCache> {
    return (this.cache ??= StatCache.open(this.host.repository.storage));
  }

  /** Runs work that updates records after any other, since queries may come while the write lock is held. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => undefined);
    return result;
  }

  /** A commit's files. The map is shared, and must not be changed. */
  async filesOf(commit: string | undefined): Promise<Tracked> {
    const { graph } = this.host.repository;
    const last = this.tree;
    if (!commit) return new Map();
    if (last?.commit === commit) return last.files;
    const changes = last && (await graph.changesBetween(last.commit, commit, "plain").catch(() => undefined));
    const files = changes ? new Map(last.files) : await graph.entriesIn(commit);
    for (const [path, { after }] of changes?.paths ?? []) {
      if (after) files.set(path, after);
      else files.delete(path);
    }
    this.tree = { commit, files };
    return files;
  }

  async tracked(): Promise<Tracked> {
    return this.filesOf(await this.host.repository.head());
  }

  async blob(id: string): Promise<Uint8Array> {
    return (await this.host.repository.objects.readBlobs([id])).get(id)!;
  }

  /** Git's index, or nothing if it is damaged. A missing one is empty. */
  async index(): Promise<GitIndex | undefined> {
    const bytes = this.host.isShared ? await this.host.repository.storage.read("index") : undefined;
    if (!bytes) return { entries: new Map(), flags: new Map(), isUnmerged: false, isUnusual: false };
    if (!sameBytes(bytes, this.lastIndex?.bytes)) this.lastIndex = { bytes, index: parseIndex(bytes) };
    return this.lastIndex!.index;
  }

  /** The files that the user has told git not to look at, as in a sparse checkout. */
  async usersFlags(): Promise<Map<string, Flag>> {
    const flags = new Map((await this.index())?.flags);
    if (flags.size > 0) for (const { path } of await this.records.withheld.read()) flags.delete(path);
    return flags;
  }

  /** Names that give the same string here may be one file. Without Node, every file is made and listed by Obsidian. */
  composed(path: string): string {
    return this.host.isShared ? path.normalize("NFC") : asObsidianSpells(path);
  }

  /** As `composed`, and without letter case. */
  folded(path: string): string {
    return foldedPath(this.composed(path));
  }

  /** Whether new names are stored in composed Unicode, as git does on macOS. */
  async composesNames(): Promise<boolean> {
    return !this.host.isShared || this.isSet("core.precomposeunicode");
  }

  async isSet(key: string, byDefault = false): Promise<boolean> {
    const value = await this.host.repository.config.get(key);
    return value === undefined ? byDefault : !/^(?:false|no|off|0)$/i.test(String(value));
  }

  /**
   * The rules in the vault's files. A rule file that is missing counts as it was committed, and one that cannot be read
   * covers everything. `onFound` is told of each that is on the disk. With `only`, no other is looked for.
   */
  async rules(tracked: Tracked, options: { onFound?: (path: string) => void; only?: Set<string> } = {}) {
    const read = async (path: string) => {
      if (options.only && !options.only.has(path) && !tracked.has(path)) return undefined;
      const found = await this.host.workTree.read(path).catch(() => "unreadable" as const);
      if (found) options.onFound?.(path);
      if (typeof found === "object") return textOf(found);
      return found && !tracked.has(path) ? coverAll(path) : this.committedRules(tracked, path);
    };
    return new PathRules(read, await this.outerRules());
  }

  /** The rules that a commit holds. */
  async rulesIn(files: Tracked): Promise<PathRules> {
    return new PathRules((path) => this.committedRules(files, path), await this.outerRules());
  }

  private async committedRules(files: Tracked, path: string): Promise<string | undefined> {
    const entry = files.get(path);
    return entry && this.blob(entry.id).then(textOf, () => coverAll(path));
  }

  private async outerRules(): Promise<OuterRules> {
    const { repository, isShared, globalExcludes } = this.host;
    const info = async (name: string) => textOf(await repository.storage.read(`info/${name}`)) ?? "";
    return {
      excludes: `${(await globalExcludes?.()) ?? ""}\n${await info("exclude")}`,
      attributes: await info("attributes"),
      ignoresCase: !isShared || (await this.isSet("core.ignorecase")),
      convertsLineEnds: await this.isSet("core.autocrlf"),
    };
  }
}

const coverAll = (ruleFile: string) => (ruleFile.endsWith(".gitignore") ? "*" : "* filter=unknown");
