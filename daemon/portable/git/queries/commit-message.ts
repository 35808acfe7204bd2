import type { Commit } from "../../../kernel/ports/history.js";
import type { CommitObject } from "../repository.js";
import { readTrailers } from "../trailers.js";

const SHORT_HASH = 10;
const TRAILER = /^([A-Za-z0-9-]+)[ \t]*:[ \t]*(.*)$/s;
const ADDED_BY_GIT = /^(?:Signed-off-by: |\(cherry picked from commit )/;

function paragraphsOf(message: string): string[] {
  return message
    .replace(/[ \t\r]+(?=\n|$)/g, "")
    .replace(/^\n+|\n+$/g, "")
    .split(/\n\n+/);
}

/** As for git, they are the last paragraph if it holds nothing else, or a quarter of one that git has added to. */
export function trailersOf(message: string): ReturnType<typeof readTrailers> {
  const lines = (paragraphsOf(message).slice(1).at(-1) ?? "")
    .replace(/\n[ \t]+/g, " ")
    .split("\n")
    .filter((line) => !line.startsWith("#"));
  const count = lines.filter((line) => TRAILER.test(line) || ADDED_BY_GIT.test(line)).length;
  const isBlock =
    count === lines.length || (lines.some((line) => ADDED_BY_GIT.test(line)) && 4 * count >= lines.length);
  return isBlock ? readTrailers(lines.map((line) => line.replace(TRAILER, "$1: $2"))) : {};
}

/** Whether any line of the message is this trailer, with this value if one is given. */
export function hasTrailerLine({ message }: CommitObject, name: string, value?: string): boolean {
  const line = `${name}: ${value ?? ""}`;
  if (!message.includes(line)) return false;
  return message.split("\n").some((each) => (value === undefined ? each.startsWith(line) : each === line));
}

/** The author's own time and zone, in ISO 8601. */
export function authorDate({ author: { seconds, offsetMinutes } }: CommitObject): string {
  const local = new Date((seconds + offsetMinutes * 60) * 1000);
  const clock = (Number.isNaN(local.getTime()) ? new Date(0) : local).toISOString().slice(0, -".000Z".length);
  const zone = [Math.floor(Math.abs(offsetMinutes) / 60), Math.abs(offsetMinutes) % 60];
  return `${clock}${offsetMinutes < 0 ? "-" : "+"}${zone.map((part) => String(part).padStart(2, "0")).join(":")}`;
}

/** A sealed message stays sealed, since only the git program can run the filter that holds its key. */
export function describeCommit(hash: string, commit: CommitObject, paths: string[]): Commit {
  const { id = hash.slice(0, SHORT_HASH), actor = commit.author.name, ...trailers } = trailersOf(commit.message);
  return {
    ...trailers,
    id,
    actor,
    date: authorDate(commit),
    summary: paragraphsOf(commit.message)[0]!.replaceAll("\n", " "),
    paths: paths.map((path) => path.normalize("NFC")),
    hash,
    parent: commit.parents[0],
  };
}
