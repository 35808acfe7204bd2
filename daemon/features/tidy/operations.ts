import { NotewellError } from "../../core/errors.js";
import { excerpt } from "../../core/text/script.js";
import type { Implementation } from "../../kernel/feature.js";
import type { Finding } from "../../kernel/finding.js";
import { requireRepository } from "../../kernel/ports/history.js";
import type { TIDY_OPERATIONS } from "./api.js";
import { declined, dismissChange } from "./declined.js";
import type { TidyDeps } from "./deps.js";
import { duplicateFindings } from "./duplicates/findings.js";
import { idOf, LETTERS } from "./ids.js";
import { linkFindings } from "./links/findings.js";
import { mentionFindings } from "./mentions/findings.js";
import { tidyMessages } from "./messages.js";
import type { Move } from "./platform.js";

const DEFAULT_LIMIT = 20;
/** Each further finding of a kind counts for this much less, so that one kind cannot fill the list. */
const SAME_KIND = 0.985;

export const allMoves = async ({ platform }: Pick<TidyDeps, "platform">): Promise<Move[][]> => [
  ...(await platform.committedMoves()),
  await platform.uncommittedMoves(),
];

const normalised = (id: string) => id.trim().toLowerCase();

function unlessConflict(error: unknown): undefined {
  if (!(error instanceof NotewellError && error.code === "conflict")) throw error;
}

export function tidyOperations(deps: TidyDeps): Implementation<typeof TIDY_OPERATIONS> {
  const finders: Record<string, (left: Set<string>) => Promise<Finding[]>> = {
    [LETTERS["broken-link"]]: async () => linkFindings(deps, await allMoves(deps)),
    [LETTERS["unused-skill"]]: () => deps.skills.findings(),
    [LETTERS["skill-update"]]: () => deps.library.findings(),
    [LETTERS.duplicate]: (left) => duplicateFindings(deps, left),
    [LETTERS["unlinked-mention"]]: (left) => mentionFindings(deps, left),
  };

  async function findingsOf(letters: string[]): Promise<Finding[]> {
    await requireRepository(deps.history);
    await deps.openView().followPrivate();
    const left = await declined(deps);
    const found: Finding[] = [];
    for (const letter of letters) found.push(...((await finders[letter]?.(left)) ?? []));
    return found.filter((finding) => !left.has(idOf(finding)));
  }

  /** What the last list showed. Someone who works through it should not wait for a search at each key. */
  let listed = new Map<string, Finding>();
  const takeListed = (given: string) => {
    const finding = listed.get(normalised(given));
    listed.delete(normalised(given));
    return finding;
  };

  async function find(given: string): Promise<Finding> {
    const id = normalised(given);
    const finding = (await findingsOf([id.charAt(0)])).find((each) => idOf(each) === id);
    if (!finding) throw new NotewellError("not-found", tidyMessages.unknown({ id: excerpt(given, 40) }));
    return finding;
  }

  return {
    tidy: async ({ limit = DEFAULT_LIMIT }) => {
      const all = bestFirst(await findingsOf(Object.keys(finders)));
      listed = new Map(all.slice(0, limit).map((finding) => [idOf(finding), finding]));
      const findings = all.slice(0, limit).map((finding) => {
        const { kind, paths, title, why, fix, preview } = finding;
        return { id: idOf(finding), kind, paths, title, why, fix, ...(preview && { preview }) };
      });
      return { findings, more: all.length - findings.length };
    },
    "tidy/apply": async ({ id }) => {
      const shown = takeListed(id);
      // A new link checks by itself that its line is unchanged. Other fixes are worked out again from the vault as it is.
      const linked = shown?.kind === "unlinked-mention" ? await shown.apply().catch(unlessConflict) : undefined;
      return linked ?? (await find(id)).apply();
    },
    "tidy/dismiss": async ({ id }) => {
      const finding = takeListed(id) ?? (await find(id));
      return deps.writes.submit(dismissChange, { id: idOf(finding), kind: finding.kind });
    },
  };
}

function bestFirst(findings: Finding[]): Finding[] {
  const byWorth = (a: Finding, b: Finding) => b.worth - a.worth || (a.key < b.key ? -1 : 1);
  const seen = new Map<string, number>();
  const before = (kind: string) => seen.set(kind, (seen.get(kind) ?? -1) + 1).get(kind)!;
  return findings
    .sort(byWorth)
    .map((finding) => ({ ...finding, worth: finding.worth * SAME_KIND ** before(finding.kind) }))
    .sort(byWorth);
}
