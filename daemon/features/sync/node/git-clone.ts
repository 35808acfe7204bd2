import { existsSync } from "node:fs";
import { join } from "node:path";
import { SETTINGS_PATH } from "../../../core/vault/settings.js";
import type { Device } from "../../../node/disk/device.js";
import { readIfThere, statOf } from "../../../node/disk/files.js";
import { JsonFile } from "../../../node/disk/json-file.js";
import type { VaultFolder } from "../../../node/disk/vault-folder.js";
import { CachedQuery } from "../../../node/git/cached-query.js";
import { recentDevices, setUpCommits } from "../../../node/git/history.js";
import type { Repository } from "../../../node/git/repository.js";
import { wasSetUpHere } from "../../../node/git/set-up-mark.js";
import { checkOut } from "../../../node/git/sync/check-out.js";
import { gitGraph } from "../../../node/git/sync/git-graph.js";
import { notesWithMarkers } from "../../../node/git/sync/markers.js";
import { BlobStore } from "../../../node/git/sync/objects.js";
import { Transport } from "../../../node/git/sync/transport.js";
import { setUpstream, upstreamOf } from "../../../node/git/sync/upstream.js";
import { withheldFiles } from "../../../node/git/sync/withheld.js";
import { gitMessages } from "../../../portable/git/messages.js";
import type { Clone, CloneFiles } from "../portable/clone.js";
import { pauseMessages } from "../portable/messages.js";
import { hasReason, syncProblemOf } from "../portable/pauses.js";
import { type SyncRecord, syncRecord } from "../portable/record.js";
import { outgoingRules, requirePrePush } from "./outgoing-rules.js";
import { setRemote } from "./set-remote.js";

/** The vault's repository, through the git program. */
export function gitClone(vault: VaultFolder, device: Device, repository: Repository): Clone {
  const { git, prefix, top } = repository;
  return {
    graph: gitGraph(repository),
    record: recordIn(repository),
    files: filesOf(vault, device, repository),
    rules: outgoingRules(repository, device),
    offReason: prefix === "" ? undefined : pauseMessages.insideLarger({ top }),
    joinsUnasked: false,
    isPartial: false,
    newBlobs: (head) => new BlobStore(repository, head),
    head: () => repository.head(),
    commitAt: (ref) => git.textIfAny(["rev-parse", "--quiet", "--verify", ref]),
    remoteStatus: new CachedQuery(repository, async () => {
      if (prefix !== "") return { upstream: undefined, head: undefined };
      const [branch, head] = await Promise.all([repository.branch(), repository.head()]);
      return { upstream: await upstreamOf(repository, branch ?? "refs/heads/main"), head };
    }),
    upstreamOf: (branch) => upstreamOf(repository, branch),
    saveUpstream: (local, { remote, branch }) => setUpstream(repository, local, remote, branch),
    setRemote: (address, signal) => setRemote(repository, new Transport(repository, device.env, signal), address),
    cameFrom: async ({ tracking }) =>
      !wasSetUpHere(repository) &&
      (await git.textIfAny(["cat-file", "-t", `${tracking}:${SETTINGS_PATH}`])) !== undefined,
    connect(signal) {
      const transport = new Transport(repository, device.env, signal);
      return {
        fetch: (upstream, known) => transport.fetch(upstream, known),
        track: (upstream, commit) => transport.track(upstream, commit),
        async push(upstream, push) {
          await requirePrePush(repository, upstream, { ...push, signal });
          await transport.push(upstream, push.head);
        },
      };
    },
    recentDevices: () => recentDevices(repository),
    setUps: () => setUpCommits(repository),
    isDamage: (problem) => hasReason(problem, gitMessages.damaged()),
    problemOf: syncProblemOf,
  };
}

function recordIn({ stateFolder, gitFolder }: Repository): SyncRecord {
  const file = new JsonFile(join(stateFolder, "sync.json"), syncRecord);
  return {
    read: () => file.read(),
    update(change) {
      // Nothing is written if the vault has moved, because that would create its old folder again.
      if (existsSync(gitFolder)) file.update(change);
    },
  };
}

function filesOf(vault: VaultFolder, device: Device, repository: Repository): CloneFiles {
  return {
    checkOut: (tip, { layout, ...options }) =>
      checkOut({ repository, vault, layout }, tip, { ...options, deviceHome: device.home }),
    withheld: () => Promise.resolve(withheldFiles(repository)),
    savedAt: (path) => Promise.resolve(statOf(join(vault.root, path))?.mtimeMs),
    exists: (path) => Promise.resolve(existsSync(vault.fileOf(path))),
    read: (path) => Promise.resolve(readIfThere(vault.fileOf(path))),
    notesWithMarkers: (commit, since) => notesWithMarkers(repository.git, commit, since),
  };
}
