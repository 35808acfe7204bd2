import { NotewellError } from "../../core/errors.js";
import { requireNoKey } from "../../core/safety/typed-keys.js";
import { toVaultPath } from "../../core/vault/paths.js";
import type { Feature } from "../../kernel/feature.js";
import { RunReport } from "../../kernel/run-report.js";
import type { TOPIC_OPERATIONS } from "./api.js";
import { topicChanges } from "./changes.js";
import type { TopicsDeps } from "./deps.js";
import { listTopics } from "./list.js";
import { topicMessages } from "./messages.js";
import { markPlaced, TopicUpkeep } from "./upkeep.js";

/** A drag of several files, with Obsidian's updates to their links, is over by then. */
const AFTER_MOVE_MS = 2000;

/** Lists, renames and merges topics, moves notes between them, and follows the moves that the user makes by hand. */
export function topicsFeature(deps: TopicsDeps) {
  const { index, writes, scheduler } = deps;
  const changes = topicChanges(index);
  const upkeep = new TopicUpkeep(deps, changes);
  const refresh = () => upkeep.run(new RunReport(true));

  const feature: Feature<typeof TOPIC_OPERATIONS> = {
    operations: {
      "topic/list": async () => ({ topics: await listTopics(deps) }),
      "topic/refresh": async () => ({ changes: await refresh() }),
      "topic/rename": async ({ from, to }) => {
        requireNoKey(to);
        await refresh();
        return writes.submit(changes.asked, { asked: { command: "rename", from, to } });
      },
      "topic/merge": async ({ from, into }) => {
        await refresh();
        return writes.submit(changes.asked, { asked: { command: "merge", from, into } });
      },
      "topic/move": async ({ path: given, topic }) => {
        requireNoKey(topic);
        const path = (await index.find(toVaultPath(given)))?.path;
        if (path === undefined) throw new NotewellError("not-found", topicMessages.notFilable({ path: given }));
        await refresh();
        // This holds for an undo too, which may put the thought back in the Inbox.
        if (["thought", "article"].includes(index.layout.kindOf(path))) await markPlaced(deps, path);
        return writes.submit(changes.asked, { asked: { command: "move", path, topic } });
      },
    },
    changes: Object.values(changes),
    jobs: [
      {
        phase: "receive",
        tasks: () =>
          Promise.resolve([{ subject: "topics", run: async () => void (await upkeep.run(new RunReport(false))) }]),
      },
    ],
    start: () => ({
      noteChanged: (path) => {
        if (["thought", "article"].includes(index.layout.kindOf(path))) scheduler.runIn(AFTER_MOVE_MS);
      },
    }),
  };
  return feature;
}
