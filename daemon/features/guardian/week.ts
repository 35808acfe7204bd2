import { DAY_MS, localDate } from "../../core/notes/dates.js";
import { asLiteral } from "../../core/safety/literal.js";
import type { OutwardWrite } from "../tools/api.js";
import type { GitHub, Listed } from "./github/github.js";
import { commitLink, threadLink } from "./github/links.js";
import type { Issue, PullRequest } from "./github/replies.js";
import { hasAny, hasKind, type Labels } from "./triage/labels.js";

const MAX_LISTED = 15;
/** An open issue that nobody has touched for longer is not this week's decision. */
const OPEN_ISSUE_DAYS = 90;

/** The week's facts, counted by code so that the model only has to word them. */
export async function weekIn(github: GitHub, labels: Labels, writes: OutwardWrite[], now: Date): Promise<string> {
  const daysAgo = (days: number) => new Date(now.getTime() - days * DAY_MS);
  const since = daysAgo(7);
  const isThisWeek = (time = 0) => time >= since.getTime();
  const changed = await github.issues({ since });
  const open = await github.issues({ state: "OPEN", since: daysAgo(OPEN_ISSUE_DAYS) });
  const closedPulls = await github.pullRequests("closed", since);
  const openPulls = await github.pullRequests("open");
  const commits = await github.commits({ since });

  const issueLine = (issue: Issue) =>
    `${threadLink(github.name, issue)} (${[issue.state, ...issue.labels.map(asLiteral)].join(", ")})`;
  const pullLine = (pull: PullRequest) =>
    `${threadLink(github.name, pull)} (last changed ${localDate(new Date(pull.updated_at ?? now))})`;
  const issues = (title: string, from: Listed<Issue>, test: (issue: Issue) => boolean) =>
    section(title, from.items.filter(test).map(issueLine), from.isCut);
  const pulls = (title: string, from: Listed<PullRequest>, test: (pull: PullRequest) => boolean) =>
    section(title, from.items.filter(test).map(pullLine), from.isCut);
  const { owner, repo } = github.target;
  const waiting = writes.filter(
    ({ state, arguments: sent }) => state === "waiting" && sent.owner === owner && sent.repo === repo,
  );

  return [
    `${github.name}, from ${localDate(since)} to ${localDate(now)}.`,
    issues("Issues opened", changed, (issue) => isThisWeek(issue.created_at)),
    // The list gives no date of closing.
    issues("Closed issues with activity this week", changed, (issue) => issue.state === "closed"),
    pulls("Pull requests merged", closedPulls, (pull) => isThisWeek(pull.merged_at)),
    pulls(
      "Open pull requests with activity this week",
      openPulls,
      (pull) => !pull.draft && isThisWeek(pull.updated_at),
    ),
    section(
      "Commits",
      commits.items.map((commit) => commitLink(github.name, commit)),
      commits.isCut,
    ),
    issues("For a decision: open bugs of high severity", open, (issue) => hasAny(issue.labels, [labels.high])),
    issues("For a decision: open issues that are not sorted", open, (issue) => !hasKind(issue.labels, labels)),
    pulls(
      "For a decision: pull requests idle for over a week",
      openPulls,
      (pull) => !pull.draft && !isThisWeek(pull.updated_at),
    ),
    `For a decision: ${waiting.length} labels or comments wait for a yes in \`notewell tool waiting\`.`,
  ].join("\n");
}

function section(title: string, lines: string[], isCut: boolean): string {
  const shown = lines.slice(0, MAX_LISTED).map((line) => `- ${line}`);
  return [`${title} (${isCut ? "at least " : ""}${lines.length}):`, ...shown, ""].join("\n");
}
