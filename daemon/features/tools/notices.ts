import { detailOf } from "../../core/errors.js";
import { DAY_MS } from "../../core/notes/dates.js";
import type { FileAndReason } from "../../core/schemas.js";
import type { Catalogue } from "./catalogue.js";
import type { Ledger } from "./ledger.js";
import { outwardMessages, toolMessages } from "./messages.js";

const SHOWN_MS = 7 * DAY_MS;

/** What `status` says about outside tools. It is worked out each time, because another process may have changed it. */
export function noticesOf(catalogue: Catalogue, ledger: Ledger, now: Date): FileAndReason[] {
  try {
    const changed = catalogue
      .all()
      .flatMap(({ id, was }) =>
        was ? { path: `tool ${id}`, reason: toolMessages.changed({ tool: id, access: was }) } : [],
      );
    const writes = ledger.read();
    const count = writes.filter(({ state }) => state === "waiting").length;
    const troubled = writes
      .filter(({ state }) => state === "unknown" || state === "failed")
      .filter(({ sentAt = "" }) => now.getTime() - Date.parse(sentAt) < SHOWN_MS)
      .map(({ id, note, tool, message }) => ({ path: note, reason: outwardMessages.about({ id, tool, message }) }));
    const waiting = count > 0 ? [{ path: "outward writes", reason: outwardMessages.someWaiting({ count }) }] : [];
    return [...waiting, ...changed, ...troubled];
  } catch (error) {
    return [{ path: "tools", reason: detailOf(error) }];
  }
}
