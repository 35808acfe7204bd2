import { sentences } from "../../../core/i18n.js";
import { canBeLinked } from "../../../core/links/write-link.js";
import { linesOf } from "../../../core/text/lines.js";
import { noteNameOf } from "../../../core/vault/paths.js";
import type { Finding } from "../../../kernel/finding.js";
import type { TidyDeps } from "../deps.js";
import { idOf } from "../ids.js";
import { tidyMessages } from "../messages.js";
import { outsideGitAmong } from "../outside-git.js";
import { previewOf } from "../preview.js";
import { type Candidate, mentionCandidates } from "./candidates.js";
import { findMention } from "./find-mention.js";
import { linkMention, linkMentionChange } from "./link-mention.js";

const KIND = "unlinked-mention";
const MAX_FINDINGS = 200;
/** Each further mention of the same note, or in the same note, is worth this much less, so that the list has variety. */
const REPEAT = 0.85;
/** A suggestion never outranks a fault. */
const MAX_WORTH = 0.6;

const keyOf = ({ note, target }: Candidate) => `${note}\n${target}`;

export async function mentionFindings(deps: TidyDeps, declined: Set<string>): Promise<Finding[]> {
  const view = deps.openView();
  const all = (await mentionCandidates(deps)).filter((each) => !declined.has(idOf({ kind: KIND, key: keyOf(each) })));
  const ignored = await outsideGitAmong(deps, view, [...new Set(all.map(({ note }) => note))]);
  const unnameable = await view.exposure.keptFromRemote([...new Set(all.map(({ target }) => target))]);
  const { policy } = view;
  // A link would hide words from agents that they can read now, and tell them where a private note is meant.
  const mayLink = ({ note, target }: Candidate) =>
    !ignored.has(note) &&
    !unnameable.has(target) &&
    canBeLinked(target) &&
    (policy.isPrivate(note) || !policy.isPrivate(target));

  const findings: Finding[] = [];
  for (const candidate of withVariety(all.filter(mayLink)).slice(0, MAX_FINDINGS)) {
    const { note, target, name, linked, shared, isLinkedBack, chance } = candidate;
    const overlay = view.overlay();
    const text = (await overlay.textIfAny(note)) ?? "";
    const mention = await deps.index.inspect(({ names }) => findMention(text, name, names));
    if (!mention) continue;
    const [key, { words, column, line }] = [keyOf(candidate), mention];
    const finding = idOf({ kind: KIND, key });
    const input = { finding, note, target, words, column, lineNumber: line, line: linesOf(text)[line]! };
    if (!(await linkMention(overlay, await deps.index.resolver(), input))) continue;
    const [from, to] = [noteNameOf(note), noteNameOf(target)];
    findings.push({
      kind: KIND,
      key,
      paths: [note, target],
      title: tidyMessages.mentions({ from, to }),
      why: sentences(
        linked > 0
          ? tidyMessages.usuallyLinked({ name, notes: linked })
          : tidyMessages.isItsName({ name, path: target }),
        isLinkedBack ? tidyMessages.linksBack({ to }) : shared > 1 && tidyMessages.sharedLinks({ notes: shared }),
      ),
      fix: tidyMessages.link({ words }),
      preview: previewOf(overlay.edits()),
      worth: MAX_WORTH * chance,
      apply: () => deps.writes.submit(linkMentionChange, input),
    });
  }
  return findings;
}

/** Best first, with one candidate for each pair of notes. */
function withVariety(candidates: Candidate[]): Candidate[] {
  const best = (a: Candidate, b: Candidate) => b.chance - a.chance || (keyOf(a) < keyOf(b) ? -1 : 1);
  const seen = new Map<string, number>();
  const before = (key: string) => seen.set(key, (seen.get(key) ?? -1) + 1).get(key)!;
  return candidates
    .sort(best)
    .filter((each) => before(keyOf(each)) === 0)
    .map((each) => ({
      ...each,
      chance: each.chance * REPEAT ** (before(`in ${each.note}`) + before(`of ${each.target}`)),
    }))
    .sort(best);
}
