import { daysBefore } from "../../daemon/core/notes/dates.js";
import { folderWith } from "./vault.js";

/** A vault whose first notes were committed a year ago. Its clock is the real one, which git and the files go by. */
export async function writerWith(files, { firstCommitDaysAgo = 365, ...options } = {}) {
  const folder = folderWith(files, options);
  folder.clock.now = new Date();
  const commit = (daysAgo, changed = {}) => {
    for (const [path, text] of Object.entries(changed)) folder.write(path, text);
    folder.git("add", "-A");
    folder.git("commit", "-m", "Write", `--date=${daysBefore(new Date(), daysAgo)}T12:00`);
  };
  folder.git("init", "-b", "main");
  commit(firstCommitDaysAgo);
  await folder.init({ starterSkills: true });
  return { ...folder, commit };
}
