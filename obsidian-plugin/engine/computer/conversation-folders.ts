import { existsSync } from "node:fs";
import { AGENTS } from "../../../daemon/features/agents/agent-names.js";
import { placesOf } from "../../../daemon/features/agents/node/connect/agents.js";
import { real, watchedFolders } from "../../../daemon/features/learning/node/index.js";
import type { Device } from "../../../daemon/node/disk/device.js";
import type { VaultFolder } from "../../../daemon/node/disk/vault-folder.js";
import type { ConversationFolder } from "../device-api.js";

/** It only looks whether an agent's folder exists. Nothing in one is read until the user turns it on. */
export function conversationFolders(device: Device, vault: VaultFolder): ConversationFolder[] {
  const watched = watchedFolders(device, vault);
  const known = AGENTS.flatMap((name) => {
    const { title, transcripts } = placesOf(name, device.env);
    return transcripts && existsSync(transcripts) ? { folder: real(transcripts), agent: title } : [];
  });
  const others = watched
    .filter((folder) => !known.some((each) => each.folder === folder))
    .map((folder) => ({ folder }));
  return [...known, ...others].map((each) => ({ ...each, isWatched: watched.includes(each.folder) }));
}
