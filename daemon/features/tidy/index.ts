import type { Feature } from "../../kernel/feature.js";
import type { TIDY_OPERATIONS } from "./api.js";
import { dismissChange } from "./declined.js";
import type { TidyDeps } from "./deps.js";
import { archiveCopyChange } from "./duplicates/archive-copy.js";
import { repairChange } from "./links/repair.js";
import { repairOwnLinks, watchLinks } from "./links/upkeep.js";
import { linkMentionChange } from "./mentions/link-mention.js";
import { allMoves, tidyOperations } from "./operations.js";

/** One list of what needs attention: broken links, connections not yet made, and what other features have found. */
export function tidyFeature(deps: TidyDeps) {
  const feature: Feature<typeof TIDY_OPERATIONS> = {
    operations: tidyOperations(deps),
    changes: [repairChange, linkMentionChange, archiveCopyChange, dismissChange],
    start: (earlierFeaturesReady) => watchLinks(deps, earlierFeaturesReady),
  };
  return { ...feature, repairOwnLinks: async () => repairOwnLinks(deps, await allMoves(deps)) };
}
