import type { PastLesson } from "../../../core/gate/context.js";
import type { Commit } from "../../../kernel/ports/history.js";
import type { LearningPlatform } from "../platform.js";
import type { LearningRecords } from "../records.js";
import { idInName } from "../review-note.js";

/** Marks a lesson that was undone because its turns were rewound. The user never declined it, so it may come back. */
export const rewoundKey = (change: string) => `rewound:${change}`;

/** The proposals whose notes a commit may have removed. */
const proposalsIn = ({ paths }: Commit) => paths.flatMap((path) => idInName(path) ?? []);

/** What has been learned. Git history is the only record, so it travels with the vault and cannot get out of step. */
export class LessonHistory {
  constructor(
    private readonly platform: Pick<LearningPlatform, "lessonCommits">,
    private readonly records: LearningRecords,
  ) {}

  /** Oldest first. */
  changes(): Promise<Commit[]> {
    return this.platform.lessonCommits();
  }

  /** The proposals that have lapsed, including any that were then brought back. */
  async everLapsed(): Promise<Set<string>> {
    return new Set((await this.changes()).filter(({ action }) => action === "lapse").flatMap(proposalsIn));
  }

  /** The lessons that a new proposal is compared with. */
  async lessons(): Promise<PastLesson[]> {
    return this.records.unhandled(await this.lessonsWithRewound(), ({ change }) => rewoundKey(change));
  }

  async lessonsWithRewound(): Promise<PastLesson[]> {
    const commits = await this.changes();
    const undone = new Set<string>();
    // Newest first, so that an undo which was itself undone no longer counts.
    for (const { id, undoes } of commits.toReversed()) if (undoes && !undone.has(id)) undone.add(undoes);
    const accepted = new Set(commits.map(({ accepts }) => accepts));
    // A proposal that lapsed, or whose lesson was learned another way, was not declined. A no on any device still holds.
    const closedBy = (...actions: string[]) =>
      new Set(
        commits.filter(({ id, action = "" }) => actions.includes(action) && !undone.has(id)).flatMap(proposalsIn),
      );
    const [withdrawn, rejected] = [closedBy("lapse", "learn", "accept"), closedBy("reject")];
    return commits.flatMap(({ id, action, accepts, subject, text, reason, evidence, quote }): PastLesson[] => {
      if (subject === undefined || text === undefined || accepted.has(id)) return [];
      if (action === "propose" && withdrawn.has(id) && !rejected.has(id)) return [];
      const state = action === "propose" ? "proposed" : undone.has(id) ? "undone" : "made";
      return [
        {
          change: id,
          state,
          isTold: action === "remember",
          isAccepted: accepts !== undefined,
          subject,
          text,
          reason,
          evidence,
          quote,
        },
      ];
    });
  }
}
