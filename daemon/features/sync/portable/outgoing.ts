import { isUntitled } from "../../../core/conversations/untitled.js";
import { isPlainFile } from "../../../core/merge/tree.js";
import { referencesInProse } from "../../../core/notes/references.js";
import { originalOf } from "../../../core/vault/conflict-copy.js";
import { isNotePath, type VaultPath } from "../../../core/vault/paths.js";
import type { Settings } from "../../../core/vault/settings.js";
import type { Commit } from "../../../kernel/ports/history.js";
import type { NoteIndex } from "../../../kernel/ports/note-index.js";
import type { MergeContext } from "../../../portable/git/sync/merge-context.js";
import { asOneCommit, withoutBarredFiles } from "../../../portable/git/sync/rewrite-unsent.js";
import type { SyncAnswers } from "../api.js";
import type { OutgoingRules } from "./clone.js";
import { pauseMessages } from "./messages.js";
import { holdsBarred, Pause } from "./pauses.js";

interface Outgoing extends MergeContext {
  rules: OutgoingRules;
  index: NoteIndex;
  settings: Settings;
  remote: string | undefined;
  head: string;
  answer: SyncAnswers["unsent"];
}

/**
 * Returns the commit to push in place of `head`. An ignore rule, a filter or a hook often comes after a note's first
 * commit, and what the remote has not seen by then must never reach it.
 */
export async function commitToSend(outgoing: Outgoing): Promise<string> {
  const { graph, rules, index, settings, layout, remote, head, answer } = outgoing;
  const steps = await graph.stepsOf(await graph.commitsBetween(remote, head), "with renames");
  const versions = steps.flatMap(({ paths }) =>
    [...paths].flatMap(([path, { after }]): [string, string][] =>
      after && isPlainFile(after) ? [[path, after.id]] : [],
    ),
  );
  const written = new Set(versions.map(([path]) => path));
  const changes = await graph.log({ from: head, until: remote });
  const sources = await sourcesOfLessons(index, changes);
  const moved = (await rules.leftOut()).flatMap(({ path, movedTo }) =>
    movedTo && written.has(path) ? { path, movedTo } : [],
  );
  const ignored = await rules.ignoredAmong(
    [...new Set([...written, ...[...written].map(originalOf)]), ...sources, ...moved.map(({ movedTo }) => movedTo)],
    settings,
    layout,
  );
  const exposed = await rules.exposedIn(changes, versions);
  const barred = new Set([
    // A merge may have put the words of an ignored note into a conflict copy, whose name no rule matches.
    ...[...written].filter((path) => ignored.has(path) || ignored.has(originalOf(path))),
    ...moved.flatMap(({ path, movedTo }) => (ignored.has(movedTo) ? path : [])),
    ...exposed,
  ]);
  // The file's earlier names hold the same words, so they are barred too.
  for (const { renames } of steps.toReversed()) for (const [from, to] of renames) if (barred.has(to)) barred.add(from);
  const quoted = [...sources].filter((path) => ignored.has(path));

  const unsent = { remote, head, steps, barred };
  if (answer === "squash" && (steps.length > 1 || barred.size > 0)) {
    await requireUncited(index, quoted);
    return asOneCommit(outgoing, unsent);
  }
  const rewritten = barred.size > 0 ? await withoutBarredFiles(outgoing, unsent) : head;
  // Junk that the user once committed by hand, such as .DS_Store, is no reason to stop.
  const stuck = [
    ...quoted,
    ...(rewritten ? [] : [...barred].filter((path) => exposed.includes(path) || isNotePath(path))),
  ];
  if (stuck.length > 0 && answer !== "send") throw holdsBarred([...new Set(stuck)]);
  return rewritten ?? head;
}

/**
 * The notes that lessons quote, except untitled conversations: their quotes may be sent, and their names say nothing.
 */
async function sourcesOfLessons(index: NoteIndex, changes: Commit[]): Promise<Set<VaultPath>> {
  const links = changes
    .flatMap(({ evidence = "" }) => referencesInProse(evidence).links)
    .filter((link) => link !== "" && !isUntitled(link));
  if (links.length === 0) return new Set();
  const resolver = await index.resolver();
  return new Set(links.flatMap((link) => resolver.resolve(link, "") ?? []));
}

async function requireUncited(index: NoteIndex, sources: VaultPath[]): Promise<void> {
  for (const source of sources) {
    const { backlinks } = await index.links(source);
    const { layout } = index;
    const citing = backlinks.find((path) => layout.owns(path) && layout.kindOf(path) !== "conversation");
    if (citing) {
      throw new Pause(pauseMessages.stillCited({ citing, source }), { asks: "unsent" });
    }
  }
}
