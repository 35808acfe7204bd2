import { sentences } from "../../../core/i18n.js";
import { contentIdOf } from "../../../core/skills/skill.js";
import { type Tally, tally } from "../../../core/skills/uses.js";
import { diffOf } from "../../../core/text/diff.js";
import { excerpt } from "../../../core/text/script.js";
import type { Finding } from "../../../kernel/finding.js";
import { changesBetween } from "../history/skill-files.js";
import type { PastVersion } from "../history/skill-history.js";
import { revertToVersion } from "../history/versions.js";
import type { FindingDeps, JudgedSkill } from "./judged-skill.js";
import { findingMessages as messages } from "./messages.js";

/** A single failure can be chance. */
export const MIN_FAILURES = 2;
/** With no better record before it, a change needs this many failures, in this share of its uses. */
const ON_ITS_OWN = { failures: 3, share: 0.75 };
const MIN_SHARE = 0.5;
const MIN_RISE = 0.4;
const MAX_PREVIEW_LINES = 20;

/** It is a share of all uses, and not of those with an outcome, because most uses that go well are never reported. */
const failureShare = ({ uses, failed }: Tally) => failed / Math.max(1, uses);
const isFailing = (record: Tally) => record.failed >= MIN_FAILURES && failureShare(record) >= MIN_SHARE;
const tallyOf = (versions: PastVersion[]) => tally(versions.flatMap(({ uses }) => uses));

function isWorse(before: Tally, after: Tally): boolean {
  if (!isFailing(after)) return false;
  if (before.uses > 0 && failureShare(after) - failureShare(before) >= MIN_RISE) return true;
  return after.failed >= ON_ITS_OWN.failures && failureShare(after) >= ON_ITS_OWN.share && before.failed < MIN_FAILURES;
}

async function isSame(one: PastVersion, other: PastVersion): Promise<boolean> {
  if (contentIdOf(one.content) !== contentIdOf(other.content)) return false;
  return (await changesBetween(one.files, other.files).next()).done === true;
}

/**
 * Finds the change since which a skill has fared worse. Each failure tends to bring another patch, so a change is judged
 * by all that came after it. An edit that has not failed yet may be the cure, so the search ends there.
 */
async function turningPoint(versions: PastVersion[]) {
  let found: { at: number; before: Tally; after: Tally; rise: number } | undefined;
  for (let at = versions.length - 1; at > 0; at--) {
    // By undoing a change, the user has already judged what came before.
    if (versions[at + 1]?.isUndo) break;
    const [target, after] = [versions[at - 1]!, tallyOf(versions.slice(at))];
    if (!versions[at]!.isPatch && after.failed === 0) break;
    const before = tallyOf(target.uses.length > 0 ? [target] : versions.slice(0, at));
    const rise = failureShare(after) - failureShare(before);
    if (!isWorse(before, after) || rise <= (found?.rise ?? -1) || (await isSame(target, versions.at(-1)!))) continue;
    found = { at, before, after, rise };
  }
  return found;
}

export async function worseSkill(deps: FindingDeps, judged: JudgedSkill): Promise<Finding | undefined> {
  const { name, path, text } = judged.skill;
  const versions = await judged.versions();
  const found = await turningPoint(versions);
  if (!found) return undefined;
  // Versions are counted from 1, so `at` is both the change's position and the number of the version before it.
  const { at, before, after } = found;
  const [change, later] = [versions[at]!, versions.slice(at)];
  const comment = later.flatMap(({ uses }) => uses).findLast((use) => use.outcome === "failed" && use.comment)?.comment;
  const diff = diffOf(path, text, versions[at - 1]!.content);
  return {
    kind: "worse-skill",
    key: `${name} ${change.hash}`,
    paths: [path],
    title: (change.isPatch ? messages.worseAfterPatch : messages.worseAfterEdit)({ name }),
    why: sentences(
      messages.failedSince({ version: at + 1, failed: after.failed, uses: after.uses }),
      before.uses > 0 ? messages.failedBefore({ failed: before.failed, uses: before.uses }) : messages.noRecordBefore(),
      comment && messages.lastComplaint({ comment: excerpt(comment, 160) }),
    ),
    fix: messages.revert({ version: at }),
    ...(diff && { preview: diff.split("\n").slice(0, MAX_PREVIEW_LINES).join("\n") }),
    worth: 0.75 + 0.15 * failureShare(after),
    apply: () => revertToVersion(deps, deps.openView(), { name, version: at }),
  };
}
