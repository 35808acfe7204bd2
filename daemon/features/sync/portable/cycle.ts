import { Layout } from "../../../core/vault/layout.js";
import { isWindowLayout } from "../../../core/vault/paths.js";
import type { Tip } from "../../../kernel/ports/history.js";
import type { VaultSettings } from "../../../kernel/ports/settings.js";
import { sleep } from "../../../kernel/sleep.js";
import type { MergeContext } from "../../../portable/git/sync/merge-context.js";
import type { Upstream } from "../../../portable/git/sync/upstream.js";
import { RemoteFailure } from "../../../portable/git/transport/failure.js";
import type { SyncAnswers } from "../api.js";
import type { SyncerDeps } from "../platform.js";
import type { Clone, Connection } from "./clone.js";
import { mustAsk } from "./consent.js";
import { pauseMessages } from "./messages.js";
import { commitToSend } from "./outgoing.js";
import { firstSync, Pause } from "./pauses.js";
import { isRewritten, planSync } from "./plan-sync.js";
import { targetOf } from "./record.js";

interface CycleDeps extends Pick<SyncerDeps, "writes" | "index" | "unsaved" | "indexedSettings"> {
  clone: Clone;
  connection: Connection;
  deviceId: () => string;
  settings: Pick<VaultSettings, "lastValid">;
  upstream: Upstream;
  /** The user's answers, if they asked for this cycle. Absent for the daemon's own cycles. */
  asked: SyncAnswers | undefined;
  /** A last chance to add commits. It returns whether it added any. */
  beforePush(hasOutgoing: boolean): Promise<boolean>;
  isRemotePrivate(): Promise<boolean>;
}

const PUSH_ATTEMPTS = 8;
/** A note that was saved this recently is probably still being typed in. */
const TYPING_MS = 5000;
/** After this many attempts, a save that races with an arriving file is merged into it in place. */
const CAUTIOUS_ATTEMPTS = 2;

/** One sync: fetch, merge, update the files, push. The write queue is not held while fetching or pushing. */
export class Cycle {
  readonly received = new Set<string>();
  sent = 0;

  constructor(private readonly deps: CycleDeps) {}

  async run(start: Tip & { head: string }): Promise<void> {
    const { clone, upstream } = this.deps;
    await this.requireConsent();
    let head = start.head;
    for (let attempt = 1; ; attempt++) {
      try {
        await this.exchange({ ...start, head });
        break;
      } catch (error) {
        if (!(error instanceof RemoteFailure && error.kind === "moved") || attempt === PUSH_ATTEMPTS) throw error;
        await sleep(Math.random() * 100 * attempt);
        head = (await clone.head())!;
      }
    }
    if (!upstream.isSet) await clone.saveUpstream(start.branch, upstream);
  }

  private get layout(): Layout {
    return new Layout(this.deps.indexedSettings().folder);
  }

  private contextAt(head: string): MergeContext {
    const { clone, deviceId } = this.deps;
    return { graph: clone.graph, layout: this.layout, device: deviceId(), blobs: clone.newBlobs(head) };
  }

  private async requireConsent(): Promise<void> {
    const { clone, upstream, connection, asked } = this.deps;
    const { record } = clone;
    const { target } = record.read();
    if (target === targetOf(upstream)) return;
    if (!asked && (await mustAsk(clone, upstream))) throw firstSync(upstream);
    // Git's remote-tracking ref belongs to the old address.
    if (target !== undefined) await connection.track(upstream, undefined);
    record.update((saved) =>
      Object.assign(saved, { target: targetOf(upstream), seen: undefined, syncedAt: undefined }),
    );
  }

  private async exchange(start: Tip & { head: string }): Promise<void> {
    const { clone, connection, upstream, asked } = this.deps;
    const { record, graph } = clone;
    const remote = await connection.fetch(upstream, start.head);
    const mayRetryWithheld = (await clone.files.withheld()).some(
      ({ isPassing, isLarge }) => !isLarge && (asked !== undefined || isPassing),
    );
    let head =
      remote === start.head && !mayRetryWithheld
        ? remote
        : await this.integrate(start.branch, remote, mayRetryWithheld);
    if (remote !== record.read().seen) await this.markSeen(remote);
    if (await this.deps.beforePush(head !== remote)) head = (await clone.head())!;
    if (head === remote) return;
    head = await this.removeBarredContent(remote, head);
    if (head === remote) return;
    await this.requirePrivacy(remote, head);
    await connection.push(upstream, { branch: start.branch, head, remote });
    this.sent += (await graph.commitsBetween(remote, head)).length;
    await this.markSeen(head);
    if ((await clone.head()) === head) clone.rules.allSent();
  }

  /** Returns the commit to push, and moves the branch to it. */
  private async removeBarredContent(remote: string | undefined, planned: string): Promise<string> {
    const { clone, settings, index, writes, asked } = this.deps;
    const { rules } = clone;
    const sendable = (head: string) =>
      commitToSend({
        ...this.contextAt(head),
        rules,
        index,
        settings: settings.lastValid(),
        remote,
        head,
        answer: asked?.unsent,
      });
    // The write queue is held only in the rare case that there is something to take out.
    if ((await sendable(planned)) === planned) return planned;
    const outcome = await writes.atTip(async ({ branch, head = planned }) => {
      const commit = await sendable(head);
      return commit === head || (await rules.switchTo({ branch, head }, commit)) ? { commit } : undefined;
    });
    if (!outcome.ok) throw new Pause(outcome.reason, { retry: "soon" });
    // A file that was taken out is committed again if it is now encrypted or fixed. Otherwise `status` names it.
    await writes.flush("commit");
    return (await clone.head()) ?? outcome.value.commit;
  }

  /** Conversations that were committed before there was a remote would go out with the rest of history. */
  private async requirePrivacy(remote: string | undefined, head: string): Promise<void> {
    const { clone, upstream } = this.deps;
    if (await this.deps.isRemotePrivate()) return;
    const { conversations } = this.layout;
    if (!(await clone.graph.anyCommitTouches(conversations, remote, head))) return;
    // If the remote already holds conversations, the user has confirmed it on another device.
    if (remote && (await clone.graph.anyCommitTouches(conversations, undefined, remote))) return;
    throw new Pause(pauseMessages.holdsConversations({ address: upstream.address }));
  }

  private async markSeen(commit: string | undefined): Promise<void> {
    const { clone, connection, upstream } = this.deps;
    await connection.track(upstream, commit);
    clone.record.update((saved) => Object.assign(saved, { seen: commit }, commit && { hasSynced: true }));
  }

  /** Merges the remote's commit and updates the files. It returns the commit that this device is then at. */
  private async integrate(branch: string, remote: string | undefined, mayRetryWithheld: boolean): Promise<string> {
    const { clone, index, writes, upstream, asked } = this.deps;
    const { graph, record } = clone;
    const tracked = await clone.commitAt(upstream.tracking);
    const seen = [record.read().seen, tracked].flatMap((commit) => commit ?? []);
    let attempts = 0;
    const outcome = await writes.atTip(async (start, commitEdits) => {
      if (start.branch !== branch || !start.head) throw new Pause(pauseMessages.branchChanged(), { retry: "soon" });
      const base = remote && (await graph.mergeBase(start.head, remote));
      const isBehind = remote !== undefined && base !== remote;
      // This comes before the edits are committed, or each retry would commit half a sentence.
      if (isBehind) await this.requireNotBeingEdited((await graph.changesBetween(base, remote)).paths.keys());
      const tip = isBehind || mayRetryWithheld ? await commitEdits() : start;
      if (!tip?.head) return undefined;

      const context = this.contextAt(tip.head);
      const branches = { upstream, head: tip.head, remote, isPartial: clone.isPartial };
      const isNewcomer = clone.joinsUnasked && !record.read().hasSynced;
      const wasRewritten = await isRewritten(context, branches, seen);
      const to = await planSync(context, { ...branches, isNewcomer, wasRewritten }, asked ?? {});
      if (to === tip.head && !mayRetryWithheld) return { to, paths: [] };
      const options = { allowHidden: asked?.allowHidden ?? false, layout: context.layout };
      const isCautious = attempts++ < CAUTIOUS_ATTEMPTS;
      const paths = await clone.files.checkOut(tip, { to, isCautious, ...options });
      return paths && { to, paths };
    });
    if (!outcome.ok) throw new Pause(outcome.reason, { retry: "soon" });
    const paths = outcome.value.paths.map((path) => path.normalize("NFC"));
    for (const path of paths) this.received.add(path);
    await index.reindex(paths);
    return outcome.value.to;
  }

  /** Pauses if an arriving file is being edited, because the editor's next save would undo it. */
  private async requireNotBeingEdited(paths: Iterable<string>): Promise<void> {
    const { clone, unsaved, asked } = this.deps;
    const unsavedPaths = new Set(unsaved.all());
    for (const path of [...paths].filter((each) => !isWindowLayout(each))) {
      const name = path.normalize("NFC");
      if (unsavedPaths.has(name) && !(asked && (await unsaved.untilSaved(name)))) {
        throw new Pause(pauseMessages.unsaved({ path: name }), { retry: "soon" });
      }
      if (!asked && Math.abs(Date.now() - ((await clone.files.savedAt(path)) ?? 0)) < TYPING_MS) {
        throw new Pause(pauseMessages.beingEdited({ path: name }), { retry: "soon" });
      }
    }
  }
}
