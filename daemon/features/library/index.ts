import type { Result } from "../../core/errors.js";
import type { Feature } from "../../kernel/feature.js";
import type { Finding } from "../../kernel/finding.js";
import { requireRepository } from "../../kernel/ports/history.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { RawOutput } from "../api.js";
import { addSkills, NoSkills } from "./add.js";
import type { LIBRARY_OPERATIONS } from "./api.js";
import { addChange, relinkChange, updateChange } from "./changes.js";
import { contentsOf } from "./contents.js";
import type { LibraryDeps } from "./deps.js";
import { dailyCheck, updateFindings } from "./findings.js";
import { type CopiedSkill, recordSources } from "./record-sources.js";
import { shareSkill } from "./share/share.js";
import { updateSkills } from "./update.js";

/** What later features may ask of the library. */
export interface LibraryService {
  /** The skills whose source has a new version. It changes nothing, and needs no network. */
  findings(): Promise<Finding[]>;
  /** Does what `skill add` does. It returns nothing for a folder or a file that holds no skill. */
  addIfSkills(source: string): Promise<RawOutput<"skill/add"> | undefined>;
  /** For skills that the caller copies in from a folder: the text of the file that gives each its source. */
  recordSources(folder: string, skills: CopiedSkill[]): Promise<Result<string>[]>;
}

/** Skills that come from other people or go to them: adding, updating and exporting. */
export function libraryFeature(deps: LibraryDeps) {
  async function openView(): Promise<VaultView> {
    await requireRepository(deps.history);
    const view = deps.openView();
    await view.followPrivate();
    return view;
  }

  const feature: Feature<typeof LIBRARY_OPERATIONS> = {
    operations: {
      "skill/add": async (input) => addSkills(deps, await openView(), input),
      "skill/inspect": async ({ name }) => {
        const view = await openView();
        return contentsOf(deps, view, await view.skills().named(name));
      },
      "skill/update": async (input) => ({ updates: await updateSkills(deps, await openView(), input) }),
      "skill/share": async (input) => shareSkill(deps, await openView(), input),
    },
    changes: [addChange, relinkChange, updateChange],
    jobs: [dailyCheck(deps)],
  };
  const service: LibraryService = {
    findings: () => updateFindings(deps),
    recordSources: async (folder, skills) => recordSources(deps, await openView(), folder, skills),
    addIfSkills: (source) =>
      feature.operations["skill/add"]({ source }).catch((error: unknown) => {
        if (error instanceof NoSkills) return undefined;
        throw error;
      }),
  };
  return { ...feature, service };
}
