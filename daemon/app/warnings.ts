import type { FileAndReason } from "../core/api.js";
import { SETTINGS_PATH } from "../core/vault/settings.js";

/** The daemon's faults as warnings, after those `known`. A fault in the settings stops many parts, and is told once. */
export function warningsOf(faults: Map<string, string>, known: FileAndReason[] = []): FileAndReason[] {
  const marker = `${SETTINGS_PATH}: `;
  const all = [...faults].map(([path, reason]) => ({ path, reason }));
  const stopped = all.filter(({ reason }) => reason.includes(marker));
  const last = stopped.at(-1)?.reason;
  if (last === undefined) return [...known, ...all];
  const cause = last.slice(last.indexOf(marker) + marker.length);
  const parts = stopped.map(({ path }) => (path === ".git" ? "commits" : path)).sort();
  return [
    { path: SETTINGS_PATH, reason: `${cause} Stopped until then: ${parts.join(", ")}.` },
    ...known.filter(({ reason }) => reason !== cause),
    ...all.filter((each) => !stopped.includes(each)),
  ];
}
