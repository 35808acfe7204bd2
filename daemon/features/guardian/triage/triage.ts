import * as z from "zod";
import { DAY_MS } from "../../../core/notes/dates.js";
import { clipped } from "../../../kernel/model/material.js";
import type { WriteCheck, WriteRequest } from "../../tools/index.js";
import { type KINDS, SEVERITIES } from "../api.js";
import { GitHub } from "../github/github.js";
import { threadLink } from "../github/links.js";
import type { Issue } from "../github/replies.js";
import { guardianMessages } from "../messages.js";
import { labelSubject, type Records } from "../records.js";
import { hasAny, hasKind, type Labels } from "./labels.js";

export const LABEL_CHECK = "guardian-labels";
/** These keep what a run reads to about 6,000 tokens of English, far within the default daily cap on spending. */
const MAX = { issues: 15, characters: 1500 };

export interface Verdict {
  number: number;
  kind: (typeof KINDS)[number] | "unsure";
  severity?: (typeof SEVERITIES)[number] | null | undefined;
}

/** One run's triage. A verdict counts only for an issue that it listed, and only once. */
export class Triage {
  private readonly undecided = new Map<number, Issue>();
  private later = 0;

  constructor(
    private readonly github: GitHub,
    private readonly records: Records,
    private readonly labels: Labels,
  ) {}

  get isEmpty(): boolean {
    return this.undecided.size === 0;
  }

  /** Finds the open issues of the last `days` that nobody has sorted, oldest first. */
  async load(now: Date, days: number): Promise<this> {
    const { github, records, labels } = this;
    const since = new Date(now.getTime() - days * DAY_MS);
    const subjectOf = ({ number }: Issue) => labelSubject(github.name, number);
    const { items } = await github.issues({ state: "OPEN", since });
    const recent = items.filter(({ created_at: time = Infinity }) => time >= since.getTime());
    records.markHandled(recent.filter((issue) => hasKind(issue.labels, labels)).map(subjectOf));
    const [handled, asked] = [records.handled(), records.asked()];
    const unsorted = recent.filter((issue) => !handled.has(subjectOf(issue)) && !asked.has(subjectOf(issue))).reverse();
    for (const issue of unsorted.slice(0, MAX.issues)) this.undecided.set(issue.number, issue);
    this.later = unsorted.length - this.undecided.size;
    return this;
  }

  /** One line of JSON for each issue, so that its text cannot pass for another issue's. */
  show(): string {
    const items = [...this.undecided.values()].map((issue) => {
      const [title, text] = [threadLink(this.github.name, issue), clipped(issue.body, MAX.characters)];
      return JSON.stringify({ number: issue.number, title, labels: issue.labels, text });
    });
    const rest = this.later > 0 ? [`${this.later} newer issues wait for the next run.`] : [];
    return [...items, ...rest].join("\n") || "No issue needs triage.";
  }

  /** Gives what to tell the model, and the write if there is one. */
  decide({ number, kind, severity }: Verdict): { reply: string; write?: WriteRequest } {
    const { github, records, labels } = this;
    const issue = this.undecided.get(number);
    if (!issue) return { reply: `#${number}: refused, since it is not among the undecided issues.` };
    this.undecided.delete(number);
    const subject = labelSubject(github.name, number);
    if (kind === "unsure") {
      records.markHandled([subject]);
      return { reply: `#${number}: left to the maintainer.` };
    }
    const isRated = hasAny(
      issue.labels,
      SEVERITIES.map((each) => labels[each]),
    );
    const added = [labels[kind], ...(kind === "bug" && severity && !isRated ? [labels[severity]] : [])];
    const write = {
      ...github.callOf("issue_write", { method: "update", issue_number: number, labels: [...issue.labels, ...added] }),
      about: guardianMessages.labelling({ issue: `${github.name}#${number}`, labels: added }),
      key: subject,
      kept: { labels: issue.labels },
      check: { name: LABEL_CHECK, data: { server: github.target.server } },
    };
    return { reply: `#${number}: asked for ${added.join(", ")}.`, write };
  }
}

const labelWrite = z.object({ server: z.string(), owner: z.string(), repo: z.string(), issue_number: z.int() });

/** The write replaces the whole set, so it would drop a label that was added meanwhile, and restore one that was removed. */
export const checkLabels: WriteCheck = async (session, request) => {
  const { issue_number: number, ...target } = labelWrite.parse({ ...request.arguments, ...request.check?.data });
  const { labels, state } = await new GitHub(session, target).issue(number);
  const kept = request.kept?.labels ?? [];
  if (state !== "open") return guardianMessages.issueClosed();
  const isSame = labels.length === kept.length && labels.every((label) => kept.includes(label));
  return isSame ? undefined : guardianMessages.labelsChanged();
};
