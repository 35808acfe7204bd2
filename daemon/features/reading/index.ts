import type { Feature } from "../../kernel/feature.js";
import type { READING_OPERATIONS } from "./api.js";
import type { ReadingDeps } from "./deps.js";
import { recentNotesTool } from "./recent-notes-tool.js";
import { readingService } from "./service.js";
import { DEFAULT_LIMIT, forgottenNotes } from "./resurface.js";

export type { ReadingService } from "./service.js";

/** What the user wrote lately, and the forgotten notes that bear on it. */
export function readingFeature(deps: ReadingDeps) {
  const service = readingService(deps);
  const feature: Feature<typeof READING_OPERATIONS> = {
    operations: {
      resurface: async ({ limit = DEFAULT_LIMIT }) => {
        const notes = await forgottenNotes(deps, deps.openView(), { limit, isOpen: () => true });
        service.recordShown(notes.map(({ path }) => path));
        return { notes };
      },
    },
    tools: [recentNotesTool(deps)],
  };
  return { ...feature, service };
}
