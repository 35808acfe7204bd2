import { linesOf } from "../../../core/text/lines.js";
import { Layout, STATE_FOLDER } from "../../../core/vault/layout.js";
import { isRuleFile, isWithin } from "../../../core/vault/paths.js";
import type { Settings } from "../../../core/vault/settings.js";
import { TRAILERS } from "../trailers.js";
import type { IgnoreRule, PathRules } from "./path-rules.js";
import { textOf } from "./saved.js";
import type { Tracked, Workspace } from "./workspace.js";

/** A file that was added before this many commits stays out, which is the safe mistake. */
const MAX_SEARCHED_COMMITS = 3000;

/** The vault as it stands, against its last commit. */
export interface View {
  workspace: Workspace;
  tracked: Tracked;
  rules: PathRules;
}

/**
 * Returns the paths that the user keeps out of git. Unlike git, this counts tracked files too, because the first start
 * commits everything before the user can add a rule. A file that the user added despite its rule does not count.
 */
export async function ignoredAmong({ workspace, tracked, rules }: View, paths: Iterable<string>) {
  const found = new Map<string, IgnoreRule>();
  for (const path of paths) {
    const rule = await rules.ignoreRule(path);
    if (rule) found.set(path, rule);
  }
  const keyOf = (path: string) => `${path}\0${found.get(path)!.pattern}`;
  const unknown = new Map([...found].filter(([path]) => tracked.has(path) && !workspace.forced.has(keyOf(path))));
  const added = unknown.size > 0 ? await addedInSpiteOf(workspace, unknown) : undefined;
  for (const path of added ? unknown.keys() : []) workspace.forced.set(keyOf(path), added!.has(path));
  return new Map([...found].filter(([path]) => !(tracked.has(path) && workspace.forced.get(keyOf(path)))));
}

/** Returns the ignored files that are frozen: git keeps their last version, and no further change is committed. */
export async function frozenAmong(view: View, paths: string[], settings: Settings): Promise<Set<string>> {
  // Settings and rule files are never frozen, because other devices need them to hide what this device hides.
  const ignored = await ignoredAmong(
    view,
    paths.filter((path) => !isRuleFile(path) && !isWithin(path, STATE_FOLDER)),
  );
  // Until the user confirms that the remote is private, our own rule holds back new conversations, but not tracked ones.
  const waiting = settings.conversationsInGit && `${new Layout(settings.folder).conversations}/.gitignore`;
  return new Set([...ignored].flatMap(([path, rule]) => (rule.source === waiting && rule.pattern === "*" ? [] : path)));
}

/**
 * Notewell never adds an ignored file, so we look for a commit by the user that added the file while the rule was
 * there. Returns nothing if history cannot say now, as when a phone is offline.
 */
async function addedInSpiteOf(workspace: Workspace, rules: Map<string, IgnoreRule>): Promise<Set<string> | undefined> {
  const { repository } = workspace.host;
  const { graph, objects } = repository;
  const [added, edge] = [new Set<string>(), await repository.shallow.read()];
  const head = await repository.head();
  const seen = new Set(head ? [head] : []);
  try {
    for (const commit of seen) {
      const { message, parents } = await objects.readCommit(commit);
      if (seen.size < MAX_SEARCHED_COMMITS) for (const parent of parents) seen.add(parent);
      // A commit at the edge of a shallow history only seems to add its files.
      if (edge.has(commit) || parents.length > 1 || message.includes(`\n${TRAILERS.id}: `)) continue;
      for (const [path, { before }] of (await graph.changesBetween(parents[0], commit, "plain")).paths) {
        const rule = before ? undefined : rules.get(path);
        const source = rule?.source && (await graph.entriesIn(commit, rule.source)).get(rule.source);
        const lines = source ? linesOf(textOf(await workspace.blob(source.id))!) : [];
        if (lines.some((line) => line.trim() === rule?.pattern)) added.add(path);
      }
      if (added.size === rules.size) break;
    }
    return added;
  } catch {
    return undefined;
  }
}
