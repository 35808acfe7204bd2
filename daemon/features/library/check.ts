import { detailOf, NotewellError, type Result } from "../../core/errors.js";
import { wordForShell } from "../../core/text/shell.js";
import type { Skill } from "../../core/skills/skill-store.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { LibraryDeps } from "./deps.js";
import { libraryMessages } from "./messages.js";
import { type Origin, readOrigin, type Upstream } from "./origin.js";
import type { Source } from "./platform.js";
import { readSkill } from "./read-skill.js";

export interface Tracked {
  skill: Skill;
  origin: Origin;
}

export interface Check extends Tracked {
  source: Source;
  /** Set for a git source that only the vault vouches for. It must then hold the commit that the vault names. */
  needsProof?: boolean;
}

/** The skills in use that have a source. A damaged record is passed over, since `skill update` reports it. */
export async function trackedSkills(view: VaultView): Promise<Tracked[]> {
  const [overlay, tracked] = [view.overlay(), [] as Tracked[]];
  for (const skill of await view.skills().all()) {
    const origin = skill.state === "archived" ? undefined : await readOrigin(overlay, skill).catch(() => undefined);
    if (origin) tracked.push({ skill, origin });
  }
  return tracked;
}

/** Reads each skill's present version from its source. A source is opened once, and its failure stops no other. */
export async function latestVersions(
  { platform, stopping }: Pick<LibraryDeps, "platform" | "stopping">,
  view: VaultView,
  checks: Check[],
): Promise<Map<Check, Result<Upstream>>> {
  const results = new Map<Check, Result<Upstream>>();
  const failed = (error: unknown) => ({ ok: false as const, reason: detailOf(error) });
  for (const address of new Set(checks.map(({ source }) => source.address))) {
    const group = checks.filter(({ source }) => source.address === address);
    const options = { paths: group.map(({ origin }) => origin.path), signal: stopping };
    try {
      await platform.withSource(group[0]!.source, options, async (opened) => {
        const read = async ({ skill, origin, source, needsProof }: Check) => {
          const about = { name: wordForShell(skill.name), source: wordForShell(origin.source) };
          if (needsProof && !(origin.commit && (await opened.hasCommit(origin.commit)))) {
            throw new NotewellError("forbidden", libraryMessages.unproven(about));
          }
          const found = opened.skills.find(({ path }) => path === origin.path);
          if (!found) throw new NotewellError("not-found", libraryMessages.goneFromSource(about));
          const { version } = await readSkill(view, source, opened.commit, found);
          return { ok: true as const, value: { ...version, source: origin.source } };
        };
        for (const check of group) results.set(check, await read(check).catch(failed));
      });
    } catch (error) {
      for (const check of group) results.set(check, failed(error));
    }
  }
  return results;
}
