import { test } from "vitest";
import { indexCache } from "../../../daemon/node/disk/index-cache.js";
import { VaultFolder } from "../../../daemon/node/disk/vault-folder.js";
import { expectIndexStore, useIndexStore } from "../../kernel/ports/index-store.contract.js";
import { folderWith } from "../../support/vault.js";

test("segments in files are listed, read by range and removed", async () => {
  const { root } = folderWith();

  expectIndexStore(await useIndexStore(() => indexCache(new VaultFolder(root))));
});
