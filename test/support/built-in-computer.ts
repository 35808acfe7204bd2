import { onTestFinished } from "vitest";
import { renderAll } from "../../daemon/core/i18n.js";
import { builtInParts } from "../../daemon/engine/built-in.js";
import { Engine } from "../../daemon/engine/engine.js";
import { Device } from "../../daemon/node/disk/device.js";
import { diskStorage } from "../../daemon/node/disk/disk-storage.js";
import { diskWorkTree } from "../../daemon/node/disk/disk-work-tree.js";
import { VaultFolder } from "../../daemon/node/disk/vault-folder.js";
import { createRepository } from "../../daemon/portable/git/open.js";
import { VaultEngine } from "../../daemon/serve/engine.js";
import { sendByFetch } from "./git-servers.js";

/** An engine on a real folder whose commits and sync are the built-in git's, in the vault's own `.git`. */
export async function builtInComputer(folder) {
  const now = () => folder.clock.now;
  const vault = new VaultFolder(folder.root);
  const { parts } = new VaultEngine(vault, new Device(folder.env), { now });
  const { state, settings, deviceId } = parts.adapters;
  const repository = await createRepository(diskStorage(folder.file(".git")), { now });
  const host = { repository, workTree: diskWorkTree(vault), state, settings, deviceId, now, scope: "vault" };
  const options = { indexer: parts.indexer, send: sendByFetch, tokenFor: () => undefined };
  const { history, ages, sync, learning, setUp } = builtInParts({ ...host, isShared: true }, options);
  const engine = new Engine({
    ...parts,
    ages,
    adapters: { ...parts.adapters, history },
    platform: { ...parts.platform, sync, learning: { ...parts.platform.learning, ...learning } },
  });
  onTestFinished(() => engine.close());
  await parts.openRepository();
  await setUp(engine);
  const operations = Object.entries(engine.operations).map(([name, run]) => [
    name,
    async (input = {}) => renderAll(await run(input), "en"),
  ]);
  return { ...folder, ...Object.fromEntries(operations), engine, head: () => repository.head() };
}
