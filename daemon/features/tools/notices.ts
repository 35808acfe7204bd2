import { detailOf } from "../../core/errors.js";
import { DAY_MS, localDateTime } from "../../core/notes/dates.js";
import type { FileAndReason } from "../../core/schemas.js";
import type { Catalogue } from "./catalogue.js";
import { isQueued, type Ledger } from "./ledger.js";
import { outwardMessages, toolMessages } from "./messages.js";

const SHOWN_MS = 7 * DAY_MS;
/** A call that was sent this recently may yet be answered. */
const IN_FLIGHT_MS = 60_000;

/**
 * Gives what `status` says about outside tools. A daemon asks several times a second, so the files are read again only
 * when one has changed, or a minute has passed in which a write may have expired.
 */
export function noticeSource(catalogue: Catalogue, ledger: Ledger, filesStamp: () => string, now: () => Date) {
  let known: { stamp: string; notices: FileAndReason[] } | undefined;
  return (): FileAndReason[] => {
    const stamp = `${filesStamp()} ${localDateTime(now())}`;
    if (known?.stamp !== stamp) known = { stamp, notices: noticesOf(catalogue, ledger, now()) };
    return known.notices;
  };
}

function noticesOf(catalogue: Catalogue, ledger: Ledger, now: Date): FileAndReason[] {
  try {
    const changed = catalogue
      .all()
      .flatMap(({ id, was }) =>
        was ? { path: `tool ${id}`, reason: toolMessages.changed({ tool: id, access: was }) } : [],
      );
    const writes = ledger.read();
    const count = writes.filter((write) => write.state === "waiting" && !isQueued(write)).length;
    const troubled = writes
      .filter(({ state }) => state === "unknown" || state === "failed")
      .filter(({ sentAt = "", isSending }) => {
        const age = now.getTime() - Date.parse(sentAt);
        return age < SHOWN_MS && (!isSending || age > IN_FLIGHT_MS);
      })
      .map(({ id, note, tool, message }) => ({ path: note, reason: outwardMessages.about({ id, tool, message }) }));
    const waiting = count > 0 ? [{ path: "outward writes", reason: outwardMessages.someWaiting({ count }) }] : [];
    return [...waiting, ...changed, ...troubled];
  } catch (error) {
    return [{ path: "tools", reason: detailOf(error) }];
  }
}
