import type { NoteHistory } from "../../../core/ages/note-age.js";
import { dayOf } from "../../../core/index/format.js";
import { localDate } from "../../../core/notes/dates.js";
import { isNotePath, isPdfPath } from "../../../core/vault/paths.js";
import { walk } from "../../disk/scan.js";
import type { VaultFolder } from "../../disk/vault-folder.js";
import type { Repository } from "../repository.js";
import { HistoryTable } from "./history-table.js";
import { loadAges, saveAges } from "./saved-ages.js";

/** Archives and build tools put 1970 or 1980 in place of a file's time. */
export const EARLIEST_REAL_DAY = 1990_01_01;

export const dayOfTime = (ms: number) => dayOf(localDate(new Date(ms)));

/** A file is no younger than its time. This is remembered, because the next save will change that time. */
export function noteFileDay(history: NoteHistory, day: number): void {
  if (day >= EARLIEST_REAL_DAY) history.day = Math.min(history.day, day);
}

/** For a vault that is being adopted, whose files' times may be all that says how old its notes are. */
export async function rememberFileTimes(vault: VaultFolder, repository: Repository): Promise<void> {
  const saved = loadAges(repository);
  const [table, today] = [new HistoryTable(saved?.histories), dayOfTime(Date.now())];
  await walk(vault, "", (path, { modifiedMs }) => {
    if (!isNotePath(path) && !isPdfPath(path)) return;
    const history = table.get(path) ?? { day: today };
    noteFileDay(history, dayOfTime(modifiedMs));
    if (history.day < today) table.set(path, history);
  });
  saveAges(repository, { ...saved, histories: table.pack(), ages: new Float64Array() });
}
