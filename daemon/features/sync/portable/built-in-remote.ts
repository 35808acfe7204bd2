import { NotewellError } from "../../../core/errors.js";
import { isPlainFile } from "../../../core/merge/tree.js";
import { isNotePath } from "../../../core/vault/paths.js";
import type { BuiltInHost } from "../../../portable/git/host.js";
import {
  chooseUpstream,
  DEFAULT_REMOTE,
  shortBranch,
  type Upstream,
  withoutLogin,
} from "../../../portable/git/sync/upstream.js";
import {
  openRemote,
  type Remote,
  type RemoteOptions,
  requireAddressToSave,
} from "../../../portable/git/transport/index.js";
import type { Send } from "../../../portable/send.js";
import type { SyncAnswers } from "../api.js";
import { builtInMessages, builtInProblemOf } from "./built-in-messages.js";
import type { Connection } from "./clone.js";
import { Pause } from "./pauses.js";
import type { SyncRecord } from "./record.js";

export interface RemoteAccess {
  send: Send;
  /** The token for a remote's address, if the user has given one. */
  tokenFor: (address: string) => string | undefined | Promise<string | undefined>;
}

/** The built-in git's remote: its place in git's settings, and what is fetched from it and sent to it. */
export class BuiltInRemote {
  /** How many files of a download have come. */
  progress: { done: number; total: number } | undefined;

  constructor(
    private readonly host: BuiltInHost,
    private readonly record: SyncRecord,
    private readonly access: RemoteAccess,
  ) {}

  async upstreamOf(local?: string): Promise<Upstream | undefined> {
    const { config, refs } = this.host.repository;
    const chosen = await chooseUpstream(local ?? (await refs.branch()) ?? "refs/heads/main", (key) => config.get(key));
    if (!chosen) return undefined;
    const [from, to] = [await this.addressOf(chosen, "url"), await this.addressOf(chosen, "pushurl")];
    return { ...chosen, address: withoutLogin(to), pushesElsewhere: withoutLogin(from) !== withoutLogin(to) };
  }

  async saveUpstream(local: string, { remote, branch }: Pick<Upstream, "remote" | "branch">): Promise<void> {
    const { config } = this.host.repository;
    await config.set(`branch.${shortBranch(local)}.merge`, branch);
    await config.set(`branch.${shortBranch(local)}.remote`, remote);
  }

  async set(address: string, local: string, signal: AbortSignal): Promise<void> {
    const { config } = this.host.repository;
    const { remote = DEFAULT_REMOTE, branch: wanted = local } = (await this.upstreamOf(local)) ?? {};
    let branch: string;
    try {
      requireAddressToSave(address);
      branch = await this.open(address, { signal }).branchFor(wanted);
    } catch (error) {
      // An address that is refused as it stands may hold a token, so it is not repeated.
      const isInvalid = error instanceof NotewellError && error.code === "invalid";
      const reason = isInvalid
        ? error.detail
        : builtInProblemOf(error, { remote, address: withoutLogin(address) }).reason;
      throw new NotewellError(isInvalid ? "invalid" : "unavailable", builtInMessages.notSet({ reason }));
    }
    // The address comes last, because sync begins once it is there, and must then use the right branch.
    await this.saveUpstream(local, { remote, branch });
    await config.set(`remote.${remote}.fetch`, `+refs/heads/*:refs/remotes/${remote}/*`);
    await config.set(`remote.${remote}.pushurl`, undefined);
    await config.set(`remote.${remote}.url`, address);
  }

  /** Lets a partial repository fetch a blob that it lacks, whenever undo or a check-out needs one. */
  serveMissingBlobs(): void {
    if (this.host.isShared) return;
    this.host.repository.objects.fetchMissing = async (ids) => {
      const upstream = await this.upstreamOf();
      if (upstream) await (await this.openUpstream(upstream, "url")).fetchBlobs(ids);
    };
  }

  connect(signal: AbortSignal, asked: SyncAnswers | undefined): Connection {
    const { repository } = this.host;
    return {
      fetch: async (upstream, known) => {
        if (asked?.allowLargeDownload) this.record.update((saved) => (saved.allowsUnfiltered = upstream.address));
        return this.fetch(upstream, known, signal);
      },
      push: async (upstream, { head }) => {
        await this.requireNoHook();
        await (await this.openUpstream(upstream, "pushurl", { signal })).push(upstream.branch, head);
      },
      track: async ({ tracking }, commit) => {
        const from = await repository.refs.read(tracking);
        if (from !== commit) await repository.refs.move(tracking, from, commit, "notewell");
      },
    };
  }

  /** The files are fetched here as well, because a capture must not wait for the network behind a check-out. */
  private async fetch(upstream: Upstream, head: string, signal: AbortSignal): Promise<string | undefined> {
    const { graph, objects } = this.host.repository;
    let wanted: string[] = [];
    const onBytes = () =>
      void objects.missing(wanted).then(
        ({ length }) => this.progress && (this.progress.done = Math.max(0, this.progress.total - length)),
        () => undefined,
      );
    const remote = await this.openUpstream(upstream, "url", { signal, onBytes });
    const tip = await remote.fetch(upstream.branch);
    if (this.host.isShared || tip === undefined || tip === head) return tip;
    const base = await remote.findMergeBase(head, tip);
    if (base === tip) return tip;

    const files = [...(await graph.changesBetween(base, tip)).paths].flatMap(([path, { after }]) =>
      after && isPlainFile(after) ? { path, id: after.id } : [],
    );
    wanted = await objects.missing([...new Set(files.map(({ id }) => id))]);
    if (wanted.length === 0) return tip;
    this.progress = { done: 0, total: wanted.length };
    try {
      const notes = new Set(files.flatMap(({ path, id }) => (isNotePath(path) ? id : [])));
      const [text, others] = [wanted.filter((id) => notes.has(id)), wanted.filter((id) => !notes.has(id))];
      if (text.length > 0) await remote.fetchBlobs(text);
      if (others.length > 0) {
        await remote.fetchSmallBlobs(tip, { ids: others, since: base });
      }
    } finally {
      this.progress = undefined;
    }
    return tip;
  }

  /** A hook may be what keeps secrets from the remote, and only the git program can run it. */
  private async requireNoHook(): Promise<void> {
    const { storage, config } = this.host.repository;
    if (this.host.isShared && ((await storage.read("hooks/pre-push")) ?? (await config.get("core.hooksPath")))) {
      throw new Pause(builtInMessages.hasHook(), { retry: "seldom" });
    }
  }

  private async addressOf({ remote }: Pick<Upstream, "remote">, use: "url" | "pushurl"): Promise<string> {
    const { config } = this.host.repository;
    return (await config.get(`remote.${remote}.${use}`)) ?? (await config.get(`remote.${remote}.url`)) ?? "";
  }

  private async openUpstream(upstream: Upstream, use: "url" | "pushurl", more: Partial<RemoteOptions> = {}) {
    const allowsUnfiltered = this.record.read().allowsUnfiltered === upstream.address;
    return this.open(await this.addressOf(upstream, use), { allowsUnfiltered, ...more });
  }

  private open(address: string, more: Partial<RemoteOptions>): Remote {
    const { repository, isShared } = this.host;
    const { send, tokenFor } = this.access;
    const holds = isShared ? "complete" : "partial";
    const remote = openRemote({ repository, send, address, token: () => tokenFor(address), holds, ...more });
    // Opening has put this one connection in charge of missing blobs, and it may be stopped, or never be saved.
    this.serveMissingBlobs();
    return remote;
  }
}
