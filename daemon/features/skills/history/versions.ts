import { exactText } from "../../../core/changes/overlay.js";
import { NotewellError } from "../../../core/errors.js";
import type { ChangeReply } from "../../../core/schemas.js";
import { bytesIdOf, type RevertRequest, revertSkill } from "../../../core/skills/revert.js";
import { usesAndCommentsIn } from "../../../core/skills/uses.js";
import { isOriginFile } from "../../../core/skills/origin.js";
import { toBase64 } from "../../../core/text/base64.js";
import { diffOf } from "../../../core/text/diff.js";
import { folderOf, type VaultPath } from "../../../core/vault/paths.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { Input } from "../../api.js";
import { skillChange } from "../changes.js";
import type { SkillsDeps } from "../deps.js";
import { skillMessages } from "../messages.js";
import type { SkillFileVersion, SkillsPlatform } from "../platform.js";
import { renamedEvents } from "../uses.js";
import { changesBetween, type HistoryDeps } from "./skill-files.js";
import { skillHistory } from "./skill-history.js";

/** A skill's versions with their uses and comments. `numbered` counts from 1, and throws for a version that it lacks. */
export async function versionsOf(deps: HistoryDeps, view: VaultView, name: string) {
  const skill = await view.skills().named(name);
  const uses = usesAndCommentsIn(await renamedEvents(deps, view)).get(skill.name) ?? [];
  const versions = await skillHistory(deps, view.layout, skill, uses);
  const numbered = (wanted: number) => {
    const version = versions[wanted - 1];
    if (version) return version;
    const known = { name: skill.name, versions: versions.length };
    throw new NotewellError(
      "not-found",
      wanted === 0 ? skillMessages.noEarlierVersion(known) : skillMessages.noVersion({ ...known, wanted }),
    );
  };
  return { skill, versions, numbered };
}

/** By default it compares the latest version with the one before. */
export async function diffVersions(deps: HistoryDeps, view: VaultView, input: Input<"skill/diff">) {
  const { skill, versions, numbered } = await versionsOf(deps, view, input.name);
  const { to = versions.length, from = to - 1 } = input;
  const [newer, older] = [numbered(to), from === 0 ? undefined : numbered(from)];
  const parts = [diffOf(skill.path, older?.content, newer.content)];
  for await (const { name, before, after } of changesBetween(older?.files ?? new Map<string, never>(), newer.files)) {
    if (!isOriginFile(name)) parts.push(await fileDiff(`${folderOf(skill.path)}/${name}`, before, after));
  }
  return { name: skill.name, from, to, diff: parts.filter(Boolean).join("\n") };
}

async function fileDiff(path: string, before?: SkillFileVersion, after?: SkillFileVersion): Promise<string> {
  const [was, is] = [before && exactText(await before.read()), after && exactText(await after.read())];
  const isText = (!before || was !== undefined) && (!after || is !== undefined);
  const head = `--- ${before ? path : "/dev/null"}\n+++ ${after ? path : "/dev/null"}`;
  if (!isText) return `${head}\n\\ The file is not UTF-8 text`;
  return diffOf(path, was, is) || `${head}\n\\ ${before && after ? "Only its line ends differ" : "The file is empty"}`;
}

export async function revertToVersion(
  deps: HistoryDeps & Pick<SkillsDeps, "writes">,
  view: VaultView,
  { name, version }: Input<"skill/revert">,
): Promise<ChangeReply> {
  const { platform, writes } = deps;
  // What is about to be replaced or removed must be in history first.
  await writes.flush("commit");
  const { skill, versions, numbered } = await versionsOf(deps, view, name);
  const to = version ?? versions.length - 1;
  const target = numbered(to);
  const committed = versions.findLast(({ change }) => change !== undefined)?.files;
  const files: RevertRequest["files"] = [];
  for await (const { name: file, after } of changesBetween(versions.at(-1)!.files, target.files)) {
    files.push({
      name: file,
      base: bytesIdOf(await committed?.get(file)?.read()),
      content: after && toBase64(await after.read()),
      isExecutable: after?.isExecutable ?? false,
    });
  }
  const pathOf = (file: { name: string }) => `${folderOf(skill.path)}/${file.name}`;
  const ignored = await platform.ignored(files.map(pathOf));
  const tracked = files.filter((file) => !ignored.includes(pathOf(file)));
  const removed = tracked.filter(({ content }) => content === undefined).map(pathOf);
  for (const file of tracked) if (file.content !== undefined) await requireReplaceable(platform, pathOf(file), removed);
  const asked = { name: skill.name, base: skill.version, to, content: target.content, files: tracked };
  // This dry run tells the user at once about a revert that cannot work, even while git is busy.
  await revertSkill(view.overlay(), skill, asked);
  return writes.submit(skillChange, { asked: { command: "revert", ...asked } });
}

/** A file may replace a folder only if the revert empties it, because what git does not hold could not be brought back. */
async function requireReplaceable(platform: SkillsPlatform, path: VaultPath, removed: VaultPath[]): Promise<void> {
  const entry = (await platform.entriesBelow(path)).find(
    (each) => !removed.some((file) => file === each || file.startsWith(`${each}/`)),
  );
  if (entry !== undefined) throw new NotewellError("conflict", skillMessages.folderInTheWay({ path, entry }));
}
