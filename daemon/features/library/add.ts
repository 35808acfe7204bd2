import { detailOf, NotewellError } from "../../core/errors.js";
import { withoutFullStop } from "../../core/i18n.js";
import { MEGABYTE } from "../../core/limits.js";
import type { FileAndReason } from "../../core/schemas.js";
import { wordForShell } from "../../core/text/shell.js";
import { foldedPath } from "../../core/vault/paths.js";
import { requireUnpaused } from "../../kernel/ports/history.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { Input, RawOutput } from "../api.js";
import { addChange, relinkChange } from "./changes.js";
import { contentsOf } from "./contents.js";
import type { LibraryDeps } from "./deps.js";
import { KnownSources } from "./known-sources.js";
import { SOURCE_LIMITS } from "./limits.js";
import { libraryMessages } from "./messages.js";
import { readOrigin } from "./origin.js";
import type { FoundSkill, OpenSource, Source } from "./platform.js";
import { isSkillName, readSkill, type ReadSkill, UnfitSkill } from "./read-skill.js";

export class NoSkills extends NotewellError {}

/** Brings in a source's skills as one commit. The source is only read, and a second run adds only what is new. */
export async function addSkills(
  deps: LibraryDeps,
  view: VaultView,
  { source: given, name, relink }: Input<"skill/add">,
): Promise<RawOutput<"skill/add">> {
  const { platform, writes, stopping } = deps;
  if (relink && name === undefined) throw new NotewellError("invalid", libraryMessages.relinkNeedsName());
  await requireUnpaused(deps.history, libraryMessages.blocked);
  const source = platform.sourceAt(given);
  const skipped: FileAndReason[] = [];
  const read = await platform.withSource(source, { signal: stopping }, async (opened) => {
    if (opened.skills.length === 0) {
      throw new NoSkills("not-found", libraryMessages.noSkills({ source: source.name }));
    }
    if (name !== undefined) return [await readNamed(view, source, opened, name.normalize("NFC"))];
    skipped.push(...opened.skipped);
    return readAll(view, source, opened, skipped);
  });
  const known = new KnownSources(deps);
  if (relink) {
    const reply = await writes.submit(relinkChange, read[0]!);
    known.add(source, read);
    return { ...reply, skills: [], skipped };
  }

  const { fresh, tracked } = await sortOut(view, read, skipped);
  if (fresh.length + tracked.length === 0 && skipped[0]) {
    const reasons = skipped.slice(0, 5).map((each) => libraryMessages.about(each));
    throw new NotewellError("conflict", libraryMessages.noneAdded({ source: source.name, reasons }));
  }
  const reply = await writes.submit(addChange, { source: source.name, skills: fresh });
  known.add(source, [...fresh, ...tracked]);
  const skills = [];
  for (const each of fresh) skills.push(await contentsOf(deps, view, await view.skills().named(each.name)));
  return { ...reply, skills, skipped: [...skipped, ...fresh.flatMap((each) => each.skipped)] };
}

async function readAll(view: VaultView, source: Source, opened: OpenSource, skipped: FileAndReason[]) {
  const read: ReadSkill[] = [];
  let bytes = 0;
  for (const found of opened.skills) {
    try {
      read.push(await readSkill(view, source, opened.commit, found));
      bytes += read.at(-1)!.version.files.reduce((sum, { content }) => sum + content.length * 0.75, 0);
    } catch (error) {
      if (!(error instanceof UnfitSkill)) throw refusalOf(found, error, opened.skills.length > 1);
      skipped.push({ path: found.path || found.folderName, reason: error.detail });
    }
    if (bytes > SOURCE_LIMITS.addedBytes || read.length > SOURCE_LIMITS.skills) {
      const limits = { count: SOURCE_LIMITS.skills, megabytes: SOURCE_LIMITS.addedBytes / MEGABYTE };
      throw new NotewellError("too-large", libraryMessages.tooMany({ source: source.name, ...limits }));
    }
  }
  return read;
}

/** The name picks a skill, by its folder or by its own `name`. If the source has only one, it takes that name. */
async function readNamed(view: VaultView, source: Source, { skills, commit }: OpenSource, name: string) {
  const isWanted = (each: string) => foldedPath(each) === foldedPath(name);
  const found = skills.length === 1 ? skills[0] : skills.find(({ folderName }) => isWanted(folderName));
  if (found) {
    const read = await readSkill(view, source, commit, found).catch((error: unknown) => {
      throw refusalOf(found, error, false);
    });
    if (isWanted(read.name) || isWanted(found.folderName)) return read;
    if (!isSkillName(name)) throw new NotewellError("invalid", libraryMessages.badName({ name }));
    return { ...read, name, isRenamed: true };
  }
  for (const each of skills.slice(0, SOURCE_LIMITS.skills)) {
    const read = await readSkill(view, source, commit, each).catch(() => undefined);
    if (read && isWanted(read.name)) return read;
  }
  const names = skills.slice(0, 40).map(({ folderName }) => folderName);
  throw new NotewellError("not-found", libraryMessages.notInSource({ source: source.name, name, names }));
}

function refusalOf({ path, folderName }: FoundSkill, error: unknown, hasOthers: boolean): NotewellError {
  const about = { skill: path || folderName, cause: withoutFullStop(detailOf(error)) };
  const code = error instanceof NotewellError ? error.code : "unavailable";
  return new NotewellError(code, (hasOthers ? libraryMessages.refusedAmong : libraryMessages.refused)(about));
}

/** Tells new skills from those that the vault has from this very place, and leaves out any whose name is taken. */
async function sortOut(view: VaultView, read: ReadSkill[], skipped: FileAndReason[]) {
  const [overlay, skills] = [view.overlay(), await view.skills().all()];
  const origins = await Promise.all(skills.map((skill) => readOrigin(overlay, skill).catch(() => undefined)));
  const [fresh, tracked]: [ReadSkill[], ReadSkill[]] = [[], []];
  for (const each of read) {
    const { source, path } = each.version;
    const isNamesake = ({ name }: { name: string }) => foldedPath(name) === foldedPath(each.name);
    const same = skills[origins.findIndex((origin) => origin?.source === source && origin.path === path)];
    const [namesake, name] = [skills.findIndex(isNamesake), wordForShell(each.name)];
    if (same) {
      tracked.push({ ...each, name: same.name });
      skipped.push({ path: same.name, reason: libraryMessages.alreadyAdded({ name: wordForShell(same.name) }) });
    } else if (namesake >= 0 || fresh.some(isNamesake)) {
      const reason = origins[namesake] ? libraryMessages.fromElsewhere({ name }) : libraryMessages.nameTaken();
      skipped.push({ path: path || each.name, reason });
    } else fresh.push(each);
  }
  return { fresh, tracked };
}
