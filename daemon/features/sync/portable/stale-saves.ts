import * as z from "zod";
import type { DisplayText } from "../../../core/i18n.js";
import { defineChange, type WriteObserver } from "../../../kernel/writes/change-type.js";
import { planRestore, type RecentArrivals, staleSave } from "../../../portable/git/sync/recent-arrivals.js";
import { syncMessages } from "../messages.js";

export function staleSaveGuard(
  arrivals: () => Promise<RecentArrivals>,
  addNotice: (path: string, reason: DisplayText) => void,
) {
  const change = defineChange({
    action: "restore",
    input: z.object({ save: staleSave }),
    plan: async (context, { save }) => ({
      ...(await planRestore(context, (await arrivals()).source, save)),
      action: "sync",
    }),
    describe: ({ save }) => syncMessages.restoring({ path: save.path }),
    keepWhenBlocked: () => true,
    mayWriteIgnored: true,
    mayWriteHeldBack: true,
    skipsEmptyCommit: true,
  });
  const observer: WriteObserver = {
    beforeWrites: async (enqueue) => (await arrivals()).check((save) => enqueue(change, { save })),
    afterChange: async (request, { change: id, state, message, paths }) => {
      (await arrivals()).forget(paths);
      if (request.action !== change.action || state !== "committed") return;
      const { path } = change.input.parse(request).save;
      await (await arrivals()).watchAgain(path);
      addNotice(path, syncMessages.restored({ message, id }));
    },
  };
  return { change, observer };
}
