import * as z from "zod";
import { daysBefore, localDate } from "../../core/notes/dates.js";
import type { VaultPath } from "../../core/vault/paths.js";
import { byName } from "../../kernel/ports/state.js";
import type { ReadingDeps } from "./deps.js";

/** A note that was resurfaced does not come back for this long. */
const REST_DAYS = 60;

type Deps = Pick<ReadingDeps, "now" | "state">;

/** The day on which this device last showed each note. */
const recordOf = ({ state }: Deps) => state.open("reading/resurfaced", z.object({ shown: byName(z.string()) }));

/** The notes that were shown on an earlier day. Today's are not among them, so that asking again gives the same list. */
export function restingNotes(deps: Deps): VaultPath[] {
  const [today, earliest] = [localDate(deps.now()), daysBefore(deps.now(), REST_DAYS)];
  return Object.entries(recordOf(deps).read().shown).flatMap(([path, day]) =>
    day > earliest && day < today ? path : [],
  );
}

export function recordShown(deps: Deps, paths: VaultPath[]): void {
  if (paths.length === 0) return;
  const [today, earliest] = [localDate(deps.now()), daysBefore(deps.now(), REST_DAYS)];
  recordOf(deps).update((record) => {
    const resting = Object.entries(record.shown).filter(([, day]) => day > earliest);
    record.shown = Object.fromEntries([...resting, ...paths.map((path) => [path, today] as const)]);
  });
}
