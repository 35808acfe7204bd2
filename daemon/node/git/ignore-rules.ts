import { linesOf } from "../../core/text/lines.js";
import { type Layout, STATE_FOLDER } from "../../core/vault/layout.js";
import { isRuleFile, isWithin } from "../../core/vault/paths.js";
import { nulSeparated } from "./git.js";
import { allChanges } from "./history.js";
import type { Repository } from "./repository.js";
import { entriesIn } from "./sync/trees.js";
import { TRAILERS } from "../../portable/git/trailers.js";

export interface IgnoreRule {
  /** The file that holds the rule, from the repository's top. */
  source: string;
  pattern: string;
}

/** The rule that ignores each of these paths of the vault, tracked or not. */
export async function ignoreRulesFor(
  { git, prefix }: Pick<Repository, "git" | "prefix">,
  paths: string[],
): Promise<Map<string, IgnoreRule>> {
  const rules = new Map<string, IgnoreRule>();
  if (paths.length === 0) return rules;
  // `check-ignore` rejects literal pathspecs, but a leading ./ keeps a name from being read as pathspec magic.
  const input = nulSeparated(paths.map((path) => `./${prefix}${path}`));
  const options = { input, env: { GIT_LITERAL_PATHSPECS: "0" } };
  const { exitCode, stdout } = await git.attempt(["check-ignore", "--no-index", "--verbose", "-z", "--stdin"], options);
  if (exitCode > 1 && paths.length > 1) {
    // Git stops at a path beyond a symbolic link, so split the list to check the other paths.
    const halves = [paths.slice(0, paths.length >> 1), paths.slice(paths.length >> 1)];
    for (const half of halves) {
      for (const [path, rule] of await ignoreRulesFor({ git, prefix }, half)) rules.set(path, rule);
    }
    return rules;
  }
  const fields = stdout.toString().split("\0");
  for (let at = 0; at + 3 < fields.length; at += 4) {
    const [source = "", , pattern = "", path = ""] = fields.slice(at, at + 4);
    if (!pattern.startsWith("!")) rules.set(path.slice(`./${prefix}`.length), { source, pattern });
  }
  return rules;
}

const forced = new WeakMap<Repository, Map<string, boolean>>();

/**
 * Returns the paths that the user keeps out of git. Unlike git, this counts tracked files too, because the first start
 * commits everything before the user can add a rule. A file that the user added despite its rule does not count.
 */
export async function ignoredAmong(repository: Repository, paths: string[]): Promise<Map<string, IgnoreRule>> {
  const rules = await ignoreRulesFor(repository, paths);
  const known = forced.get(repository) ?? new Map<string, boolean>();
  forced.set(repository, known);
  const head = rules.size > 0 ? await repository.head() : undefined;
  if (!head) return rules;
  const tracked = await entriesIn(repository, head);
  const keyOf = (path: string) => `${path}\0${rules.get(path)!.pattern}`;
  const unknown = [...rules.keys()].filter((path) => tracked.has(repository.prefix + path) && !known.has(keyOf(path)));
  if (unknown.length > 0) {
    const added = await addedInSpiteOf(repository, new Map(unknown.map((path) => [path, rules.get(path)!])));
    for (const path of unknown) known.set(keyOf(path), added.has(path));
  }
  return new Map([...rules].filter(([path]) => !(tracked.has(repository.prefix + path) && known.get(keyOf(path)))));
}

/** The settings that decide, along with git's own, which files are committed. */
export interface CommitRules {
  layout: Layout;
  conversationsInGit: boolean;
}

/** Returns the ignored files that are frozen: git keeps their last version, and no further change is committed or pushed. */
export async function frozenAmong(
  repository: Repository,
  paths: string[],
  { layout, conversationsInGit }: CommitRules,
): Promise<Set<string>> {
  // Settings and rule files are never frozen, because other devices need them to hide what this device hides.
  const ignored = await ignoredAmong(
    repository,
    paths.filter((path) => !isRuleFile(path) && !isWithin(path, STATE_FOLDER)),
  );
  // Until the user confirms that the remote is private, our own rule holds back new conversations, but not tracked
  // ones.
  const waiting = conversationsInGit && `${repository.prefix}${layout.conversations}/.gitignore`;
  return new Set(
    [...ignored].flatMap(([path, { source, pattern }]) => (source === waiting && pattern === "*" ? [] : path)),
  );
}

/**
 * Returns the files that the user added despite their rule. Notewell never adds an ignored file, so we look for a
 * commit by the user that added the file while the rule was there.
 */
async function addedInSpiteOf(repository: Repository, rules: Map<string, IgnoreRule>): Promise<Set<string>> {
  const byHand = ["--diff-filter=A", "--basic-regexp", "--invert-grep", `--grep=^${TRAILERS.id}: `];
  const tops = new Set([...rules.keys()].map((path) => path.split("/")[0]!));
  const added = new Set<string>();
  const query = { name: "added-by-hand", paths: tops.size > 100 ? [] : [...tops].sort() };
  for (const { hash, paths } of await allChanges(repository, byHand, query)) {
    const texts = new Map<string, string[]>();
    for (const path of paths.filter((each) => rules.has(each))) {
      const { source, pattern } = rules.get(path)!;
      if (!texts.has(source)) {
        texts.set(
          source,
          linesOf((await repository.git.textIfAny(["cat-file", "--filters", `${hash}:${source}`])) ?? ""),
        );
      }
      if (texts.get(source)!.some((line) => line.trim() === pattern)) added.add(path);
    }
  }
  return added;
}
