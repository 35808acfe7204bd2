import { type Entry, PLAIN_MODE, type TreeEdits } from "../../../core/merge/tree.js";
import { comparableText } from "../../../core/text/encodings.js";
import { lineEndOf } from "../../../core/text/lines.js";
import { Layout } from "../../../core/vault/layout.js";
import { isWithin } from "../../../core/vault/paths.js";
import { parseSettings, SETTINGS_PATH } from "../../../core/vault/settings.js";
import type { NewCommit } from "../graph.js";
import { combine, replayable } from "./combine.js";
import { withinMemoryLimits } from "./memory-limits.js";
import { type MergeContext, syncCommitMessage, writeCommits } from "./merge-context.js";

/** What a hosting service puts into a new repository. */
const BOILERPLATE = /^(?:readme(?:\.\w+)*|licen[cs]e(?:\.\w+)?|\.gitignore|\.gitattributes)$/i;

/** Whether our history is all Notewell's own, and theirs is a vault or next to empty. Anything else may be a mistake. */
export async function isSafeToJoin({ graph }: MergeContext, ours: string, theirs: string): Promise<boolean> {
  const paths = [...(await graph.entriesIn(theirs)).keys()];
  if (!paths.includes(SETTINGS_PATH) && !paths.every((path) => BOILERPLATE.test(path))) return false;
  return (await replayable(graph, undefined, ours)) !== undefined;
}

type OwnCommit = NewCommit & { action: string | undefined };

/**
 * Returns a commit that continues their history with our notes, for a device that was set up by itself and shares no
 * commit with them. It makes up a common base from the files that our set-up wrote and those that both sides started
 * with. An ordinary merge then lets their version of each win, or stay deleted, and still keeps what was edited here.
 */
export async function join(given: MergeContext, ours: string, theirs: string): Promise<string> {
  const { graph } = given;
  const [ourFiles, theirFiles] = [await graph.entriesIn(ours), await graph.entriesIn(theirs)];
  const isVault = theirFiles.has(SETTINGS_PATH);
  const context = { ...given, layout: new Layout(await folderIn(given, isVault ? theirs : ours)) };
  const commits = await commitsOf(context, ours, ourFiles);

  // What Notewell wrote into its folder moves to theirs. The files that the vault already had stay where they are.
  const ourFolder = await folderIn(given, ours);
  const adopted = new Set(commits.flatMap(({ action, edits }) => (action === "adopt" ? [...edits.keys()] : [])));
  const taken = new Set(commits.flatMap(({ edits }) => [...edits.keys()]));
  const placeOf = (path: string) => {
    if (!isWithin(path, ourFolder) || adopted.has(path)) return path;
    const moved = context.layout.folder + path.slice(ourFolder.length);
    return taken.has(moved) ? path : moved;
  };

  const base: TreeEdits = new Map();
  const seen = new Set<string>();
  const replayed: NewCommit[] = [];
  for (const { action, ...commit } of commits) {
    const isSetUp = isVault && action === "setup";
    const edits: TreeEdits = new Map();
    for (const [path, entry] of commit.edits) {
      const isShared = !seen.has(path) && entry && (isSetUp || theirFiles.get(placeOf(path))?.id === entry.id);
      seen.add(path);
      // A file that is gone here stays out of the base, so that joining deletes nothing of theirs.
      if (isShared && ourFiles.has(path)) base.set(placeOf(path), entry);
      else if (!isShared) edits.set(placeOf(path), entry);
    }
    // Our set-up must leave no commit, because the first one names the runner.
    if (!isSetUp) replayed.push({ ...commit, edits });
    else if (edits.size > 0) replayed.push({ message: syncCommitMessage(context, "Add a new device's files"), edits });
  }
  if (replayed.length === 0) return theirs;

  const start = await writeCommits(context, undefined, [{ message: syncCommitMessage(context, "Join"), edits: base }]);
  const own = await writeCommits(context, start, replayed);
  const merged = await combine(context, { base: start, theirs, ours: own, keepsOurs: false, isJoining: true });
  return withinMemoryLimits(context, theirs, await withFolder(context, merged));
}

/** Our commits, oldest first, or one commit of all our files if they cannot be replayed. */
async function commitsOf(context: MergeContext, ours: string, files: Map<string, Entry>): Promise<OwnCommit[]> {
  const originals = await replayable(context.graph, undefined, ours);
  if (!originals) return [{ message: syncCommitMessage(context, "Join two vaults"), action: "adopt", edits: files }];
  return (await context.graph.stepsOf([...originals.keys()], "plain")).map(({ commit, paths }) => ({
    ...originals.get(commit)!,
    edits: new Map([...paths].map(([path, { after }]) => [path, after])),
  }));
}

async function settingsText({ graph }: MergeContext, commit: string): Promise<string> {
  return comparableText((await graph.fileIn(commit, SETTINGS_PATH)) ?? new Uint8Array());
}

const folderIn = async (context: MergeContext, commit: string) =>
  parseSettings(await settingsText(context, commit)).folder;

/** A folder name that was chosen here would win the merge, and hide the memories and skills of every other device. */
async function withFolder(context: MergeContext, merged: string): Promise<string> {
  const { blobs, layout } = context;
  const text = await settingsText(context, merged);
  if (parseSettings(text).folder === layout.folder) return merged;
  const [setting, line, end] = [/^folder *:[^\r\n]*/m, `folder: ${JSON.stringify(layout.folder)}`, lineEndOf(text)];
  const next = setting.test(text) ? text.replace(setting, () => line) : `${text}${end}${line}${end}`;
  const edits = new Map([[SETTINGS_PATH, { mode: PLAIN_MODE, id: blobs.store(new TextEncoder().encode(next)) }]]);
  return writeCommits(context, merged, [{ message: syncCommitMessage(context, "Keep the vault's folder"), edits }]);
}
