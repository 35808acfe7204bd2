import * as z from "zod";
import { savedText } from "../../core/schemas.js";
import { byName, type State, type StateFile } from "../../kernel/ports/state.js";
import { observation } from "./lessons/distil.js";
import type { ReadPosition } from "./platform.js";

const queued = z.object({
  /** The first turns that the rules and the model have not read. Turn ids still work after a note is renamed. */
  rulesFrom: z.string().optional(),
  modelFrom: z.string(),
  /** The number of characters that a model would be shown. */
  length: z.number(),
  /** When its last turn was spoken. */
  at: z.number(),
  /** True if it is not part of a backlog, or if the user has agreed to the backlog's cost. */
  isApproved: z.boolean().optional(),
});
export type Queued = z.infer<typeof queued>;

const source = z.object({
  stamp: z.string(),
  cursor: z.custom<ReadPosition>((cursor) => typeof (cursor as ReadPosition | null)?.offset === "number").optional(),
});
export type Source = z.infer<typeof source>;

const branching = z.object({
  /** By conversation and turn: the time of the last turn in the transcript that showed it as rewound. */
  rewound: byName(z.record(z.string(), z.number())),
  /** By turn: the conversations that contain it, if a fork has made that more than one. */
  shared: byName(z.array(z.string())),
});
export type Branching = z.infer<typeof branching>;

const progress = z.object({
  privateRemotes: z.array(z.string()).default([]),
  /** Hashes of the tagged lines, thoughts, topics and pairs of memories that have been dealt with. */
  handled: z.array(z.string()).default([]),
  failures: byName(z.object({ attempts: z.number(), at: z.number(), problem: savedText })),
  /** Why the model is not being called for now. */
  outage: z.object({ problem: savedText, attempts: z.number(), until: z.number(), connection: z.string() }).optional(),
  observations: z.array(observation).default([]),
  refused: z.array(z.object({ date: z.string(), summary: z.string(), reason: savedText })).default([]),
  /** By memory note: when it was last summarised, and how many entries it had then. */
  summarised: byName(z.object({ at: z.number(), entries: z.number() })),
  curatedAt: z.number().optional(),
});

/**
 * How far learning has got on this device. The records are untracked, because they name local paths and only the
 * device that imported a conversation learns from it.
 */
export class LearningRecords {
  readonly queue: StateFile<{ notes: Record<string, Queued> }>;
  readonly sources: StateFile<{ files: Record<string, Source> }>;
  readonly branching: StateFile<Branching>;
  readonly progress: StateFile<z.infer<typeof progress>>;

  constructor(
    state: State,
    private readonly handledElsewhere: () => string[],
  ) {
    this.queue = state.open("learning/queue", z.object({ notes: byName(queued) }));
    this.sources = state.open("learning/sources", z.object({ files: byName(source) }));
    this.branching = state.open("learning/branching", branching);
    this.progress = state.open("learning/progress", progress);
  }

  unhandled<T>(items: T[], keyOf: (item: T) => string): T[] {
    if (items.length === 0) return items;
    const handled = new Set([...this.progress.read().handled, ...this.handledElsewhere()]);
    return items.filter((item) => !handled.has(keyOf(item)));
  }

  markHandled(...keys: string[]): void {
    if (keys.length > 0) this.progress.update(({ handled }) => handled.push(...keys));
  }
}
