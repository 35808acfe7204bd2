import { NotewellError } from "../../../daemon/core/errors.js";
import { workerMessages } from "../messages.js";

/** The build puts this in the place of SQLite, which would take `main.js` past the size that Obsidian Sync carries. */
export default {
  get Database(): never {
    throw new NotewellError("unavailable", workerMessages.databaseNeedsDaemon());
  },
};
