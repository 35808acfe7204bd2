import { createNanoEvents } from "nanoevents";
import { LIMITS } from "../../daemon/core/limits.js";
import type { RecallRequest, RecallResult } from "../../daemon/core/recall/schemas.js";
import type { Output } from "../../daemon/features/api.js";
import type { Client } from "../client/client.js";
import type { DeviceMap } from "../platform/device-map.js";
import { t } from "../words/index.js";
import { keysOf } from "./passage.js";

const MAX_DISMISSED = 100;

/** The passages that the user has turned down. Their owner is a draft's path, or a search that had no draft. */
export class Dismissals {
  readonly events = createNanoEvents<{ changed: (owner: string) => unknown }>();

  constructor(
    private readonly saved: DeviceMap<string[]>,
    private readonly client: Pick<Client, "call">,
  ) {}

  count(owner: string | undefined): number {
    return this.entriesOf(owner).length;
  }

  has(owner: string | undefined, result: RecallResult): boolean {
    const keys = keysOf(result);
    return this.entriesOf(owner).some((entry) => keys.some((key) => entry.split(" ").includes(key)));
  }

  add(owner: string, result: RecallResult): void {
    this.saved.set(owner, [...this.entriesOf(owner), keysOf(result).join(" ")].slice(-MAX_DISMISSED));
    this.events.emit("changed", owner);
  }

  restore(owner: string): void {
    this.saved.set(owner, undefined);
    this.events.emit("changed", owner);
  }

  /** Recalls with other passages in place of the dismissed ones. A notice says so, or they would seem to be lost. */
  async recall(owner: string | undefined, request: RecallRequest & { limit: number }): Promise<Output<"recall">> {
    const limit = Math.min(LIMITS.results, request.limit + this.count(owner));
    const reply = await this.client.call("recall", { ...request, limit });
    const hidden = reply.results.slice(0, request.limit).filter((result) => this.has(owner, result)).length;
    return {
      ...reply,
      results: reply.results.filter((result) => !this.has(owner, result)).slice(0, request.limit),
      notices: hidden > 0 ? [...reply.notices, t.recall.hidden(hidden)] : reply.notices,
    };
  }

  /** Each entry holds the keys of one result, parted by spaces. */
  private entriesOf(owner: string | undefined): string[] {
    return (owner !== undefined && this.saved.get(owner)) || [];
  }
}
