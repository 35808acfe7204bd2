import { join } from "node:path";
import * as z from "zod";
import { JsonFile } from "../../disk/json-file.js";
import type { Repository } from "../../git/repository.js";
import { byName } from "../learning/records.js";
import type { Round } from "../learning/round.js";

const delivery = z.object({ key: z.string(), skill: z.string(), at: z.number(), payload: z.string() });
const post = z.object({ id: z.string(), target: z.string(), source: z.string(), title: z.string(), text: z.string() });
export type Post = z.infer<typeof post>;

const fileOf = <T extends object>({ stateFolder }: Repository, name: string, schema: z.ZodType<T>) =>
  new JsonFile(join(stateFolder, "triggers", `${name}.json`), schema);

/** Up to when each schedule has been served. These records are this device's own, and untracked. */
export const servedOf = (repository: Repository) =>
  fileOf(repository, "served", z.object({ served: byName(z.object({ cron: z.string(), until: z.number() })) }));

/** One file, so that a delivery is never known without having been queued. */
export const deliveriesOf = (repository: Repository) =>
  fileOf(
    repository,
    "deliveries",
    z.object({ known: z.array(z.string()).default([]), queued: z.array(delivery).default([]) }),
  );

export const outboxOf = (repository: Repository) =>
  fileOf(repository, "outbox", z.object({ posts: z.array(post).default([]) }));

const RETRY_MS = 15 * 60_000;
const USUAL_TRIES = 8;

/** Work that found the network or the model away, and is tried again every quarter of an hour. */
export class Retries {
  private readonly file;

  constructor(private readonly round: Round) {
    this.file = fileOf(
      round.repository,
      "retries",
      z.object({ retries: byName(z.object({ tries: z.number(), at: z.number() })) }),
    );
  }

  isDue(key: string): boolean {
    return Math.abs(this.round.now().getTime() - (this.file.read().retries[key]?.at ?? 0)) >= RETRY_MS;
  }

  hasTriesLeft(key: string, most = USUAL_TRIES): boolean {
    return (this.file.read().retries[key]?.tries ?? 0) < most;
  }

  /** Counts a failure, and gives whether another try will follow. */
  putOff(key: string, most?: number): boolean {
    if (!this.hasTriesLeft(key, most)) return false;
    this.file.update(
      ({ retries }) => (retries[key] = { tries: (retries[key]?.tries ?? 0) + 1, at: this.round.now().getTime() }),
    );
    return true;
  }

  forget(key: string): void {
    if (this.file.read().retries[key]) this.file.update(({ retries }) => delete retries[key]);
  }
}
