import type { AgeSource } from "../../../portable/git/queries/ages/source.js";
import { statOf } from "../../disk/files.js";
import type { VaultFolder } from "../../disk/vault-folder.js";
import { CachedQuery } from "../cached-query.js";
import type { Repository } from "../repository.js";
import { parentOverrides } from "../saved-log.js";
import { commitsSince, readCommits, uncommitted } from "./commits.js";
import { loadAges, saveAges } from "./saved-ages.js";
import { readVersions } from "./versions.js";

export function gitAgeSource(vault: VaultFolder, repository: Repository): AgeSource {
  const head = new CachedQuery(repository, () => repository.head());
  return {
    head: () => head.read(),
    parentOverrides: () => parentOverrides(repository),
    commitsSince: (known, tip) => commitsSince(repository, known, tip),
    readCommits: (ids, isShallow) => readCommits(repository, ids, isShallow),
    readVersions: (versions) => readVersions(repository, versions),
    uncommitted: (tip) => uncommitted(repository, tip),
    modifiedMs: (path) => Promise.resolve(statOf(vault.fileOf(path))?.mtimeMs),
    load: () => Promise.resolve(loadAges(repository)),
    save: (saved) => Promise.resolve(saveAges(repository, saved)),
  };
}
