import * as z from "zod";
import type { Message } from "../../../core/i18n.js";
import type { Skill } from "../../../core/skills/skill-store.js";
import { FIELDS, readSkillFile } from "../../../core/skills/skill.js";
import { isShareable, noteSubject, SHAREABLE, skillMarks, skillSubject } from "../../../core/skills/trust-marks.js";
import { wordForShell } from "../../../core/text/shell.js";
import { fileNameOf, folderOf, isNotePath, toVaultPath, type VaultPath } from "../../../core/vault/paths.js";
import { byName } from "../../../kernel/ports/state.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { SkillsDeps } from "../deps.js";
import { runMessages } from "./messages.js";

// Whoever can push to the vault's remote must not thereby get this device's tools, or choose which notes they carry. So
// what steers an outside run must have been written in this clone, or trusted here by the owner.

export type TrustDeps = Pick<SkillsDeps, "history" | "outside" | "platform" | "state" | "writes">;

/** `lookedAt` is the commit up to which this clone's own commits have been searched. */
const record = z.object({ own: byName(z.object({ marks: z.array(z.string()), lookedAt: z.string().optional() })) });

interface Claim {
  subject: string;
  marks: string[];
  /** Where to look for the commits that added the marks. */
  places: VaultPath[];
  isSubject: (path: VaultPath) => boolean;
  marksIn: (text: string) => Promise<string[]>;
}

/** What a commit only moved or renamed does not count. */
async function marksAddedHere({ platform }: TrustDeps, { places, isSubject, marksIn }: Claim): Promise<string[]> {
  const marksOf = async (bytes: Uint8Array | undefined) => (bytes ? marksIn(new TextDecoder().decode(bytes)) : []);
  const added: string[] = [];
  for await (const edits of platform.editsMadeHere(places)) {
    const isMoved = edits.some(({ path, after }) => !after && fileNameOf(path) === "SKILL.md");
    for (const { before, after } of edits.filter(({ path }) => isSubject(path.normalize("NFC")))) {
      const sources = !before && isMoved ? edits.map((each) => each.before) : [before];
      const old = (await Promise.all(sources.map(marksOf))).flat();
      added.push(...(await marksOf(after)).filter((mark) => !old.includes(mark)));
    }
  }
  return added;
}

/** With `commitsEdits`, an edit that the owner has only just saved counts too. */
async function isTrusted(deps: TrustDeps, claim: Claim, commitsEdits: boolean): Promise<boolean> {
  const { subject, marks } = claim;
  const file = deps.state.open("skills/trusted", record);
  const own = () => file.read().own[subject] ?? { marks: [] };
  const isKnown = () => {
    const known = [...own().marks, ...deps.outside.trusted(subject)];
    return marks.every((mark) => known.includes(mark));
  };
  if (isKnown()) return true;
  if (commitsEdits) await deps.writes.flush("commit");
  const head = await deps.history.head();
  const { lookedAt } = own();
  if (head && head === lookedAt) return false;
  const isAlone = await deps.platform.hasNoOtherSource();
  if (!isAlone && !head) return false;
  const found = isAlone ? marks : await marksAddedHere(deps, claim);
  const saved = { marks: [...new Set([...own().marks, ...found])], lookedAt: isAlone ? lookedAt : head };
  file.update((all) => (all.own[subject] = saved));
  return isKnown();
}

/** Why this device does not let a skill reach outside as it is now, if so. */
export async function holdOnSkill(
  deps: TrustDeps,
  { layout }: VaultView,
  skill: Skill,
  commitsEdits: boolean,
): Promise<Message | undefined> {
  const claim: Claim = {
    subject: skillSubject(skill.name),
    marks: await skillMarks(skill),
    places: [layout.skills, layout.archivedSkills],
    isSubject: (path) => fileNameOf(path) === fileNameOf(skill.path) && fileNameOf(folderOf(path)) === skill.name,
    marksIn: (text) => skillMarks(readSkillFile(text)),
  };
  if (await isTrusted(deps, claim, commitsEdits)) return undefined;
  return runMessages.skillNotTrusted({ name: skill.name, argument: wordForShell(skill.name) });
}

/** Why this device does not let a shareable note go outside, if so. */
export async function holdOnNote(deps: TrustDeps, path: VaultPath): Promise<Message | undefined> {
  const claim: Claim = {
    subject: noteSubject(path),
    marks: [SHAREABLE],
    places: [path],
    isSubject: (each) => each === path,
    marksIn: (text) => Promise.resolve(isShareable(text) ? [SHAREABLE] : []),
  };
  if (await isTrusted(deps, claim, true)) return undefined;
  return runMessages.noteNotTrusted({ path, argument: wordForShell(path) });
}

/** The holds on a skill and on the note that it shares, for a set-up to tell before any run is refused. */
export async function holdsOn(deps: TrustDeps, view: VaultView, skill: Skill): Promise<Message[]> {
  const named = skill.metadata.get(FIELDS.sharedNote);
  const path = named && isNotePath(named) ? toVaultPath(named) : undefined;
  const isShared = path && isShareable((await view.overlay().readable(path)) ?? "");
  const holds = [await holdOnSkill(deps, view, skill, true), isShared ? await holdOnNote(deps, path) : undefined];
  return holds.flatMap((hold) => hold ?? []);
}
