import { isPlainFile } from "../../../core/merge/tree.js";
import { causeOf } from "../../../core/system-errors.js";
import { DEVICES } from "../../../core/vault/layout.js";
import { fileNameOf, folderOf, foldersAbove, isHidden, isRuleFile } from "../../../core/vault/paths.js";
import { SETTINGS_PATH } from "../../../core/vault/settings.js";
import { Pace } from "../../../kernel/pace.js";
import { isUtf8Name } from "../objects/names.js";
import { hiddenAreaOf, isDeviceState, needsOptIn } from "../keep-out.js";
import { leftOutMessages } from "../messages.js";
import type { LeftOut } from "../records.js";
import type { WorkFile } from "../work-tree.js";
import type { View } from "./ignored.js";
import { builtInMessages } from "./messages.js";
import type { FoundFile } from "./stored-form.js";
import { isPluginFolder, type Tracked, type Workspace } from "./workspace.js";

export interface Listing extends View {
  /** The visible files, and the hidden ones that could be committed, by git's spelling. */
  files: Map<string, FoundFile>;
  /** The untracked files that a rule ignores. */
  ignored: Set<string>;
  /** The tracked files that are really gone. */
  gone: string[];
  /** The files that are withheld, or that the user has told git not to look at. */
  skipped: Set<string>;
  trackedAreas: Set<string>;
  problems: LeftOut[];
}

/** A withheld file does not count, because the user never chose to track it on this device. */
export const trackedAreasOf = (tracked: Tracked, skipped: { has(path: string): boolean }) =>
  new Set([...tracked.keys()].filter((path) => needsOptIn(path) && !skipped.has(path)).map(hiddenAreaOf));

/** Finds which files are there, and reads none but the rule files. */
export async function listFiles(workspace: Workspace, tracked: Tracked): Promise<Listing> {
  const { workTree } = workspace.host;
  const withheld = (await workspace.records.withheld.read()).map(({ path }) => path);
  const skipped = new Set([...withheld, ...(await workspace.usersFlags()).keys()]);
  const [scanned, isInScope, pace] = [await workTree.scan(), workspace.scope(), new Pace()];
  const ruleFiles = new Set<string>();
  const rules = await workspace.rules(tracked, { onFound: (path) => ruleFiles.add(path) });
  const { files, respelled } = await spelledAsGit({ workspace, tracked, skipped }, scanned.files, isInScope);
  const trackedAreas = trackedAreasOf(tracked, skipped);
  const listing: Listing = {
    workspace,
    tracked,
    rules,
    files,
    skipped,
    trackedAreas,
    ignored: new Set(),
    gone: [],
    problems: [],
  };

  const unknown = new Set(scanned.unknown.map((path) => path.normalize("NFC")));
  for (const path of unknown) {
    const isKnown = (tracked.has(path) && !isPlainFile(tracked.get(path)!)) || (await rules.ignoreRule(path, true));
    if (isInScope(path) && !isKnown) listing.problems.push({ path, reason: builtInMessages.unlisted() });
  }
  const look = async (path: string) => {
    if (files.has(path) || skipped.has(path) || !isInScope(path)) return;
    try {
      const file = respelled.has(path) ? undefined : await workTree.stat(path);
      if (file) files.set(path, { ...file, path, name: path });
      else if (tracked.has(path)) listing.gone.push(path);
    } catch (error) {
      listing.problems.push({ path, reason: leftOutMessages.unreadable({ cause: causeOf(error) }) });
    }
    if (pace.isDue) await pace.pause();
  };
  for (const [path, entry] of tracked) {
    if (files.has(path) || !isPlainFile(entry) || !isUtf8Name(path) || isDeviceState(path)) continue;
    const name = path.normalize("NFC");
    if (!["", ...foldersAbove(name), name].some((each) => unknown.has(each))) await look(path);
  }
  for (const path of await hiddenFiles(listing)) if (!tracked.has(path)) await look(path);

  const noteIfIgnored = async (path: string) => {
    if (await rules.ignoreRule(path)) listing.ignored.add(path);
    else await rules.attributesOf(path);
    if (pace.isDue) await pace.pause();
  };
  for (const path of files.keys()) if (!tracked.has(path)) await noteIfIgnored(path);
  // A phone lists no folder for its hidden files, so it meets a new rule file when a new file lies below it.
  for (const path of [...ruleFiles].filter((each) => !tracked.has(each) && !files.has(each))) {
    await look(path);
    await noteIfIgnored(path);
  }
  return listing;
}

/** On a disk that ignores letter case or Unicode form, a tracked file may be listed under another spelling. */
async function spelledAsGit(
  { workspace, tracked, skipped }: Pick<Listing, "workspace" | "tracked" | "skipped">,
  scanned: Map<string, WorkFile>,
  isInScope: (path: string) => boolean,
) {
  const { workTree, isShared } = workspace.host;
  // Of two tracked spellings, the one that is not withheld is the file that is here.
  const unlisted = new Map(
    [...skipped, ...[...tracked.keys()].filter((path) => !skipped.has(path))]
      .filter((path) => !scanned.has(path))
      .map((path) => [workspace.folded(path), path]),
  );
  const composes = await workspace.composesNames();
  const isSameFile = async (name: string, path: string) => {
    if (workspace.composed(name) === workspace.composed(path)) return composes;
    if (!(await workTree.stat(path).catch(() => true))) return false;
    // The git program does not see a rename that changes only letter case. A phone does, if the folder confirms it.
    if (isShared || fileNameOf(name) === fileNameOf(path)) return true;
    return (await workTree.list(folderOf(name))).files.includes(fileNameOf(path));
  };
  const [files, aliases] = [new Map<string, FoundFile>(), new Map<string, string>()];
  /** The old spellings of renamed files. They may still open the file, and must count as gone. */
  const respelled = new Set<string>();
  for (const [name, file] of scanned) {
    if (!isInScope(name)) continue;
    let path = name;
    if (!tracked.has(name) || skipped.has(name)) {
      const twin = unlisted.get(workspace.folded(name));
      if (twin && (await isSameFile(name, twin))) aliases.set(name, (path = twin));
      else if (composes && !tracked.has(name) && !scanned.has(name.normalize("NFC"))) path = name.normalize("NFC");
      if (twin && twin !== path) respelled.add(twin);
    }
    files.set(path, { ...file, path, name });
  }
  workspace.aliases = aliases;
  return { files, respelled };
}

/** The hidden files that may be committed: Notewell's own, git's rule files, and those in areas that the user tracks. */
async function hiddenFiles({ workspace, files, rules, trackedAreas, problems }: Listing): Promise<string[]> {
  const { workTree, isShared, scope } = workspace.host;
  const found = [SETTINGS_PATH];
  const list = (folder: string) => workTree.list(folder).catch(() => ({ files: [], folders: [] }));
  const walk = async (folder: string, isDeep: boolean): Promise<void> => {
    if (isPluginFolder(folder) || (await rules.ignoreRule(folder, true))) return;
    const { files: names, folders } = await list(folder);
    if ([...names, ...folders].includes(".git")) return;
    found.push(...names.map((name) => `${folder}/${name}`));
    for (const name of isDeep ? folders : []) await walk(`${folder}/${name}`, true);
  };
  await walk(DEVICES, true);
  if (scope === "own-files") return found;
  for (const area of [...trackedAreas].filter((each) => each.endsWith("/"))) {
    await walk(area.slice(0, -1), !fileNameOf(area.slice(0, -1)).startsWith("."));
  }
  const visible = isShared ? [...files.values()].flatMap(({ name }) => (isHidden(name) ? [] : foldersAbove(name))) : [];
  for (const folder of new Set(["", ...visible])) {
    if (folder && (await rules.ignoreRule(folder, true))) continue;
    const [listed, prefix] = [await list(folder), folder && `${folder}/`];
    found.push(...listed.files.filter((name) => name.startsWith(".") && name !== ".git").map((name) => prefix + name));
    for (const path of listed.folders
      .filter((name) => /^\.(?!git$|notewell$)/.test(name))
      .map((name) => prefix + name)) {
      const isTracked = [...trackedAreas].some((area) => area.startsWith(`${path}/`));
      if (isTracked || (await rules.ignoreRule(path, true))) continue;
      problems.push({
        path: `${path}/`,
        reason: leftOutMessages[fileNameOf(path) === ".trash" ? "trash" : "hidden"](),
      });
    }
  }
  return found;
}

/** The same view, for a pass over every tracked file. It looks for no rule file that the listing did not meet. */
export async function quickView({ workspace, tracked, files }: Listing): Promise<View> {
  const only = new Set([...files.keys()].filter(isRuleFile));
  return { workspace, tracked, rules: await workspace.rules(tracked, { only }) };
}
