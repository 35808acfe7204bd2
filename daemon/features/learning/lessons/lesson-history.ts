import type { PastLesson } from "../../../core/gate/context.js";
import type { Commit } from "../../../kernel/ports/history.js";
import type { LearningPlatform } from "../platform.js";
import type { LearningRecords } from "../records.js";

/** Marks a lesson that was undone because its turns were rewound. The user never declined it, so it may come back. */
export const rewoundKey = (change: string) => `rewound:${change}`;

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
    return commits.flatMap(({ id, action, accepts, subject, text, reason, evidence, quote }): PastLesson[] => {
      if (subject === undefined || text === undefined || accepted.has(id)) return [];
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
