import type { FileAndReason } from "../core/api.js";
import { SETTINGS_PATH } from "../core/vault/settings.js";
import type { Session } from "./session.js";

/**
 * What is wrong with the daemon's own work. A fault in the settings stops many parts, each of which learns of the mend
 * only at its next try. So it is told once, as the indexer last read it.
 */
export function warningsOf({ faults, indexer: { settingsFault } }: Session): FileAndReason[] {
  const others = [...faults]
    .filter(([, reason]) => !reason.includes(`${SETTINGS_PATH}: `))
    .map(([path, reason]) => ({ path, reason }));
  if (settingsFault === undefined) return others;
  const reason = `${settingsFault} Until then, nothing is learned, remembered, captured or synced.`;
  return [{ path: SETTINGS_PATH, reason }, ...others];
}
