import { detailOf } from "../../../core/errors.js";
import { type DisplayText, render } from "../../../core/i18n.js";
import { DAY_MS } from "../../../core/notes/dates.js";
import type { WriteRequest } from "../../tools/index.js";
import type { GitHub } from "../github/github.js";
import { threadLink } from "../github/links.js";
import type { PullRequest } from "../github/replies.js";
import { commentSubject, type Records } from "../records.js";
import { lookAtPull, type StyleOptions } from "./look-at-pull.js";
import { styleMessages } from "./messages.js";

/** Older pull requests are left in peace until someone touches them. */
const ACTIVE_DAYS = 7;
const MAX_PER_RUN = 10;
/** Checks take a while to appear after a push, so having none yet is not having passed. */
const CHECKS_APPEAR_MS = 3_600_000;

/**
 * Looks at the open pull requests whose result may have changed. A webhook and a poll do the same, so a delivery that is
 * repeated, late or lost does no harm. `text` is empty if nothing is new.
 */
export async function checkPulls(
  github: GitHub,
  records: Records,
  options: StyleOptions,
  now: Date,
): Promise<{ text: string; writes: WriteRequest[] }> {
  const since = new Date(now.getTime() - ACTIVE_DAYS * DAY_MS);
  const [looks, handled, asked] = [records.looks(), records.handled(), records.asked()];
  const lastLook = ({ number, head }: PullRequest) => {
    const look = looks[commentSubject(github.name, number)];
    return look?.head === head.sha ? look : undefined;
  };
  const due = (await github.pullRequests("open", since)).items
    .filter((pull) => !pull.draft && !pull.user.endsWith("[bot]") && !lastLook(pull)?.isFinal)
    .sort((a, b) => (lastLook(a)?.lastAt ?? 0) - (lastLook(b)?.lastAt ?? 0));

  const [sections, writes]: [string[], WriteRequest[]] = [[], []];
  const say = (text: DisplayText) => `- ${render(text, options.language)}`;
  for (const pull of due.slice(0, MAX_PER_RUN)) {
    const [subject, before] = [commentSubject(github.name, pull.number), lastLook(pull)];
    // One pull request that cannot be read, such as a huge one, must not hold up the others.
    const look = await lookAtPull(github, pull, options).catch((error: unknown) => ({
      ...{ points: [], hasComment: false, mayChange: true, write: undefined },
      remarks: [styleMessages.unread({ cause: detailOf(error) })],
    }));
    if (look.hasComment) records.markHandled([subject]);
    const isUnwanted = look.write && !look.hasComment && handled.has(subject);
    const write = isUnwanted || asked.has(look.write?.key ?? "") ? undefined : look.write;
    if (write) writes.push(write);

    const firstAt = before?.firstAt ?? now.getTime();
    const isFinal = !look.write && !look.mayChange && now.getTime() - firstAt >= CHECKS_APPEAR_MS;
    records.saveLook(subject, { head: pull.head.sha, firstAt, lastAt: now.getTime(), isFinal }, since);
    if (before && !write) continue;
    const lines = [...look.points, ...look.remarks, ...(isUnwanted ? [styleMessages.notAgain()] : [])];
    const said = lines.length > 0 ? lines : [styleMessages.nothingFound()];
    sections.push(`${threadLink(github.name, pull)}\n\n${said.map(say).join("\n")}`);
  }
  return { text: sections.join("\n\n"), writes };
}
