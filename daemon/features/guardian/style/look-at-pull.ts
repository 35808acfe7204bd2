import * as z from "zod";
import { detailOf } from "../../../core/errors.js";
import { type DisplayText, LANGUAGES } from "../../../core/i18n.js";
import { shortHash } from "../../../core/text/hash.js";
import type { WriteCheck, WriteRequest } from "../../tools/index.js";
import { GitHub } from "../github/github.js";
import type { PullRequest } from "../github/replies.js";
import { commentSubject } from "../records.js";
import { commentOn, ownComment, pointsOf } from "./comment.js";
import { styleMessages } from "./messages.js";
import { styleFindings } from "./rules.js";

export const COMMENT_CHECK = "guardian-comment";

const styleOptions = z.object({ ignored: z.array(z.string()), language: z.enum(LANGUAGES), canUpdate: z.boolean() });
export type StyleOptions = z.infer<typeof styleOptions>;
const checkData = z.object({
  target: z.object({ server: z.string(), owner: z.string(), repo: z.string() }),
  number: z.int(),
  options: styleOptions,
});

export interface PullLook {
  points: DisplayText[];
  remarks: DisplayText[];
  hasComment: boolean;
  /** Its checks are running or failing, so the result may change with no new commit. */
  mayChange: boolean;
  write?: WriteRequest;
}

/** Reads a pull request, and works out the write that would bring our one comment up to date. It runs none of its code. */
export async function lookAtPull(github: GitHub, pull: PullRequest, options: StyleOptions): Promise<PullLook> {
  const { number } = pull;
  const remarks: DisplayText[] = [];
  const files = await github.files(number);
  // Some tokens may read a pull request and not its checks.
  const checks = await github
    .checks(number)
    .catch((error: unknown) => void remarks.push(styleMessages.checksUnread({ cause: detailOf(error) })));
  const { leftovers, untested } = styleFindings(files.items, options.ignored);
  const { isCut } = files;
  const review = {
    head: pull.head.sha,
    leftovers,
    untested: isCut ? [] : untested,
    failing: checks?.failing ?? [],
    isCut,
  };
  const comments = await github.comments(number);
  const own = ownComment(comments.items, await github.me());
  const { body, stamp } = commentOn(review, options.language, options.canUpdate);
  const mayChange = !checks || checks.isPending || checks.failing.length > 0;
  const look = { points: pointsOf(review), remarks, hasComment: own !== undefined, mayChange };

  const isUpToDate = own && (own.body.includes(stamp) || (!checks && own.body.includes(review.head.slice(0, 7))));
  if (own ? isUpToDate : look.points.length === 0) return look;
  if (own && !options.canUpdate) return { ...look, remarks: [...remarks, styleMessages.cannotUpdate()] };
  if (!own && comments.isCut) return { ...look, remarks: [...remarks, styleMessages.longThread()] };
  const subject = commentSubject(github.name, number);
  const write = {
    ...(own
      ? github.callOf("update_issue_comment", { comment_id: own.id, body })
      : github.callOf("add_issue_comment", { issue_number: number, body })),
    about: styleMessages[own ? "updating" : "adding"]({ pull: `${github.name}#${number}` }),
    subject,
    // A check that fails, passes and fails again needs the same text twice, so the key also names what it replaces.
    key: `${subject}: ${shortHash(body, own?.body, own?.updated_at)}`,
    check: { name: COMMENT_CHECK, data: { target: github.target, number, options } },
  };
  return { ...look, write };
}

/** A comment is sent only if a fresh look would ask for the very same write. */
export const checkComment: WriteCheck = async (session, request) => {
  const { target, number, options } = checkData.parse(request.check?.data);
  const github = new GitHub(session, target);
  const pull = await github.pullRequest(number);
  const fresh = pull.state === "open" ? await lookAtPull(github, pull, options) : undefined;
  return fresh?.write?.key === request.key ? undefined : styleMessages.outdated();
};
