import { detailOf, NotewellError } from "../../core/errors.js";
import { type DisplayText, withoutFullStop } from "../../core/i18n.js";
import type { ChangeReply } from "../../core/schemas.js";
import { wordForShell } from "../../core/text/shell.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { Input } from "../api.js";
import type { SkillUpdate } from "./api.js";
import { updateChange } from "./changes.js";
import { type Check, latestVersions, type Tracked } from "./check.js";
import { newConcerns } from "./concerns.js";
import type { LibraryDeps } from "./deps.js";
import { KnownSources } from "./known-sources.js";
import { libraryMessages } from "./messages.js";
import { bytesOf, readOrigin, textsOf, type Upstream, versionOf } from "./origin.js";
import { mergeVersion, waitingClash } from "./plan-update.js";

type Asked = Input<"skill/update">;

const failure = (name: string, source: string, cause: DisplayText): SkillUpdate => ({
  ...{ name, source, state: "failed" },
  message: libraryMessages.cannotUpdate({ name, cause: withoutFullStop(cause) }),
});

/** Looks for new versions of one skill or of all, and takes them if asked to. Each update is a commit of its own. */
export async function updateSkills(deps: LibraryDeps, view: VaultView, asked: Asked): Promise<SkillUpdate[]> {
  const [store, overlay] = [view.skills(), view.overlay()];
  const skills =
    asked.name === undefined
      ? (await store.all()).filter(({ state }) => state !== "archived")
      : [await store.named(asked.name)];
  const [updates, checks]: [SkillUpdate[], Check[]] = [[], []];
  for (const skill of skills) {
    const { name } = skill;
    try {
      const origin = await readOrigin(overlay, skill);
      if (!origin && asked.name !== undefined) {
        throw new NotewellError("invalid", libraryMessages.noSource({ name: wordForShell(name) }));
      }
      if (!origin) continue;
      const { source } = origin;
      const id = await waitingClash({ overlay, layout: view.layout }, name);
      const check = !id && permittedCheck(deps, { skill, origin }, asked);
      if (check) checks.push(check);
      else if (id) updates.push({ name, source, state: "review", message: libraryMessages.answerFirst({ name, id }) });
      else {
        const message = libraryMessages.unasked({ name: wordForShell(name), source: wordForShell(source) });
        updates.push({ name, source, state: "unasked", message });
      }
    } catch (error) {
      updates.push(failure(name, "", detailOf(error)));
    }
  }
  for (const [check, result] of await latestVersions(deps, view, checks)) {
    const fail = (cause: DisplayText) => failure(check.skill.name, check.origin.source, cause);
    updates.push(
      result.ok
        ? await updateOne(deps, view, check, result.value, asked).catch((error: unknown) => fail(detailOf(error)))
        : fail(result.reason),
    );
  }
  return updates.sort((a, b) => a.name.localeCompare(b.name));
}

/**
 * The vault's word for a source may have come by sync, so it is never enough. The user must have added that source on
 * this device, or have just agreed to it. Naming the skill and saying yes agrees to a repository, though not to a
 * folder, nor to a source that has taken the place of the one that was added here.
 */
function permittedCheck(deps: LibraryDeps, tracked: Tracked, { name, yes, allow }: Asked): Check | undefined {
  const [{ skill, origin }, known] = [tracked, new KnownSources(deps)];
  const added = known.find(origin);
  if (added) return { ...tracked, source: added };
  if (name === undefined) return undefined;
  const source = deps.platform.sourceAt(origin.source);
  if (allow === origin.source) return { ...tracked, source };
  const isAgreed = yes && source.kind === "git" && !known.hasSkill(skill.name);
  return isAgreed ? { ...tracked, source, needsProof: true } : undefined;
}

async function updateOne(
  deps: LibraryDeps,
  view: VaultView,
  check: Check,
  version: Upstream,
  asked: Asked,
): Promise<SkillUpdate> {
  const { skill, origin, source } = check;
  const { name } = skill;
  if (source.kind === "git") new KnownSources(deps).saw(origin, version);
  const about = { name, source: origin.source, version: versionOf(version) };
  if (version.hash === origin.hash) return { ...about, state: "current", message: libraryMessages.current({ name }) };
  if (asked.version !== undefined && asked.version !== about.version) {
    throw new NotewellError("conflict", libraryMessages.changedMeanwhile({ name }));
  }
  const { diff, clashes, concerns } = await previewOf(view, check, version);
  const shown = { ...about, diff, clashes, concerns };
  if (!asked.yes) return { ...shown, state: "available", message: libraryMessages.available(about) };
  const { change, message } = await takeVersion(deps, name, version);
  return { ...shown, state: clashes.length > 0 ? "review" : "updated", message, change };
}

/** What an update would bring. It writes nothing. */
export async function previewOf(view: VaultView, { skill, origin }: Tracked, version: Upstream) {
  const overlay = view.overlay();
  const { diff, clashes } = await mergeVersion({ overlay, layout: view.layout }, skill, origin, version);
  return {
    diff,
    clashes: clashes.map(({ name }) => name),
    concerns: newConcerns(textsOf(origin), bytesOf(version)),
    changesSkill: clashes.length + overlay.edits().length > 0,
  };
}

export async function takeVersion(deps: LibraryDeps, name: string, version: Upstream): Promise<ChangeReply> {
  const reply = await deps.writes.submit(updateChange, { name, version });
  new KnownSources(deps).took(version);
  return reply;
}
