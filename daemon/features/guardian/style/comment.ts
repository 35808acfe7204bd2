import { type Language, type Message, render } from "../../../core/i18n.js";
import { shortHash } from "../../../core/text/hash.js";
import type { Comment } from "../github/replies.js";
import { styleMessages } from "./messages.js";
import type { StyleFindings } from "./rules.js";

export interface Review extends StyleFindings {
  head: string;
  failing: string[];
  isCut: boolean;
}

/** The marker is visible text, because GitHub's server strips HTML comments from what it returns. */
const MARKER = "**Notewell style check**";
const MAX_LISTED = 10;

/**
 * A path or a check's name is the only text of a stranger's that a comment holds. Code spans are not enough for it,
 * since bots look for `@name` and `/command` in a comment's source.
 */
function asName(name: string): string {
  const plain = [...name.replace(/[^\p{L}\p{N}/ ._,()-]/gu, "_")];
  const short = plain.length > 80 ? `…${plain.slice(-79).join("")}` : plain.join("");
  return `\`${short.replace(/ *\/ */g, " › ").trim() || "_"}\``;
}

export function pointsOf({ leftovers, untested, failing }: Review): Message[] {
  const listed = leftovers
    .slice(0, MAX_LISTED)
    .map(({ kind, path, line }) => styleMessages[kind]({ path: asName(path), line }));
  const names = (all: string[]) => [...all.slice(0, 5).map(asName), ...(all.length > 5 ? ["…"] : [])];
  return [
    ...listed,
    ...(leftovers.length > listed.length ? [styleMessages.more({ count: leftovers.length - listed.length })] : []),
    ...(untested.length > 0 ? [styleMessages.untested({ paths: names(untested) })] : []),
    ...(failing.length > 0 ? [styleMessages.failing({ names: names(failing) })] : []),
  ];
}

/** `stamp` ends the comment, and tells whether it is up to date even after the server has rewritten its text. */
export function commentOn(review: Review, language: Language, canUpdate: boolean): { body: string; stamp: string } {
  const say = (message: Message) => render(message, language);
  const points = pointsOf(review).map((point) => `- ${say(point)}`);
  const head = review.head.slice(0, 7);
  const text = [
    MARKER,
    ...(points.length > 0 ? [say(styleMessages.thanks()), points.join("\n")] : [say(styleMessages.allClear())]),
    ...(review.isCut ? [say(styleMessages.cut())] : []),
    say(canUpdate ? styleMessages.willUpdate({ head }) : styleMessages.onlyOnce({ head })),
  ].join("\n\n");
  const stamp = `(v-${shortHash(text)})`;
  return { body: `${text} ${stamp}`, stamp };
}

/** Anyone can paste the marker, and the token's owner may quote it in a reply, which must not be overwritten. */
export const ownComment = (comments: Comment[], me: string) =>
  comments.find(({ user, body }) => user.toLowerCase() === me.toLowerCase() && body.startsWith(MARKER));
