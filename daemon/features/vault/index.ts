import type { Feature } from "../../kernel/feature.js";
import { VAULT_OPERATIONS } from "./api.js";
import {
  captureChange,
  editMemoryChange,
  forgetChange,
  moveMemoryChange,
  rememberChange,
  undoChange,
} from "./changes.js";
import { vaultOperations, type VaultDeps } from "./operations.js";
import { digestTimeChange, privateFolderChange } from "./settings.js";
import { setupChange, type ReadTemplate, type SetupInput, starterChange } from "./setup.js";

export { askForOthers } from "./ask/ask.js";
export { captureChange, forgetChange, rememberChange, undoChange } from "./changes.js";
export { filingFor } from "./filing.js";
export { projectCalled } from "./memory.js";
export type { ModelDeps } from "./model/open-model.js";
export type { CaptureInput } from "./operations.js";
export { type Omitting, recallForOthers, type ShownResult } from "./recall.js";
export { recentlyEdited } from "./recent-notes.js";
export type { ReadTemplate } from "./setup.js";
export { shownPassage } from "./shown-passage.js";

/** The user's own notes: recall, capture, remember, undo and the vault's first set-up. */
export function vaultFeature(deps: VaultDeps & { readTemplate: ReadTemplate }) {
  const setup = setupChange(deps.readTemplate);
  const starter = starterChange(deps.readTemplate);
  const feature: Feature<typeof VAULT_OPERATIONS> = {
    operations: vaultOperations(deps),
    changes: [
      setup,
      starter,
      rememberChange,
      editMemoryChange,
      moveMemoryChange,
      forgetChange,
      captureChange,
      undoChange,
      privateFolderChange,
      digestTimeChange,
    ],
  };
  return {
    ...feature,
    setUp: (input: SetupInput) => deps.writes.submit(setup, input),
    addStarter: (name: string) => deps.writes.submit(starter, { name }),
  };
}
