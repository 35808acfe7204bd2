import type { Upstream } from "../../../portable/git/sync/upstream.js";
import type { Clone } from "./clone.js";
import { targetOf } from "./record.js";

/** Whether the user has yet to agree to this remote. A clone of a vault that is already there need not ask. */
export async function mustAsk(clone: Clone, upstream: Upstream): Promise<boolean> {
  const { target } = clone.record.read();
  if (target !== undefined) return target !== targetOf(upstream);
  return upstream.pushesElsewhere || !(await clone.cameFrom(upstream));
}
