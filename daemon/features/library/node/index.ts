import type { NodeHost } from "../../../node/adapters.js";
import type { LibraryPlatform } from "../platform.js";
import { sourceAt } from "./address.js";
import { openFolder } from "./folder-source.js";
import { GitDownload } from "./git-download.js";
import { openRepository } from "./git-source.js";
import { writeFolder } from "./write-folder.js";

export { isGitAddress } from "./address.js";

export function libraryPlatform(host: NodeHost): LibraryPlatform {
  const { vault, device } = host;
  return {
    sourceAt: (given) => sourceAt(given, vault.root, device.env),
    withSource: async (source, { paths, signal }, use) => {
      if (source.kind === "folder") return use(openFolder(host, source, paths));
      const download = new GitDownload(source, device.env, signal);
      try {
        return await use(await openRepository(download, source));
      } finally {
        download.remove();
      }
    },
    writeFolder: (parent, name, files) => writeFolder(host, parent, name, files),
  };
}
