import type { Files } from "../../kernel/ports/files.js";
import type { History } from "../../kernel/ports/history.js";
import type { State } from "../../kernel/ports/state.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { WriteQueue } from "../../kernel/writes/write-queue.js";
import type { SkillsService } from "../skills/index.js";
import type { LibraryPlatform } from "./platform.js";

export interface LibraryDeps {
  now: () => Date;
  files: Pick<Files, "isExecutable">;
  history: History;
  state: State;
  deviceState: State;
  writes: Pick<WriteQueue, "submit" | "flush">;
  openView: () => VaultView;
  stopping: AbortSignal;
  skills: Pick<SkillsService, "uses">;
  platform: LibraryPlatform;
}
