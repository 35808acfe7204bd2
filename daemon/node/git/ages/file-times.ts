import { isNotePath, isPdfPath } from "../../../core/vault/paths.js";
import { dayOfTime, noteFileDay } from "../../../portable/git/queries/ages/file-times.js";
import { HistoryTable } from "../../../portable/git/queries/ages/history-table.js";
import { walk } from "../../disk/scan.js";
import type { VaultFolder } from "../../disk/vault-folder.js";
import type { RepositoryPlace } from "../repository.js";
import { loadAges, saveAges } from "./saved-ages.js";

/** For a vault that is being adopted, whose files' times may be all that says how old its notes are. */
export async function rememberFileTimes(vault: VaultFolder, repository: RepositoryPlace): Promise<void> {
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
