import { maskingPrivateLinks } from "../../../kernel/model/redaction.js";
import type { Model } from "../../../kernel/ports/model.js";
import type { Models } from "../../../kernel/ports/models.js";
import type { NoteIndex } from "../../../kernel/ports/note-index.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { RecallDeps } from "../recall.js";

export interface ModelDeps extends RecallDeps {
  index: NoteIndex;
  models: Pick<Models, "open">;
  openView: () => VaultView;
  stopping: AbortSignal;
}

/**
 * The connected model, with the view that says what it may see, or undefined if none is connected. It throws if the
 * vault's settings are invalid, because they may name a private folder.
 */
export async function openModel(deps: ModelDeps): Promise<{ model: Model; view: VaultView } | undefined> {
  const opened = await deps.models.open(deps.stopping);
  if (!opened) return undefined;
  const view = deps.openView();
  await view.followPrivate();
  return { model: maskingPrivateLinks(opened.model, () => view.policy), view };
}
