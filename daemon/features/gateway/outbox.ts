import * as z from "zod";
import { detailOf } from "../../core/errors.js";
import { sentences } from "../../core/i18n.js";
import { DAY_MS, localDate } from "../../core/notes/dates.js";
import type { SavedRun } from "../../core/skills/saved-run.js";
import { shortHash } from "../../core/text/hash.js";
import { noteNameOf } from "../../core/vault/paths.js";
import type { Adapters, Kernel } from "../../kernel/kernel.js";
import type { StateFile } from "../../kernel/ports/state.js";
import type { RunReport } from "../../kernel/run-report.js";
import { Retries, WAITS } from "../../kernel/scheduling/retries.js";
import { sleep } from "../../kernel/sleep.js";
import { requireRunning } from "../../kernel/stopping.js";
import type { VaultView } from "../../kernel/vault-view.js";
import { type DigestEntry, failureOf, type FeedWords, FETCH_LIMITS, type FetchFailure } from "../feeds/index.js";
import { gatewayMessages } from "./messages.js";
import { failureIn } from "./post-failures.js";
import { type Post, post, signedRequestFor } from "./post-formats.js";
import { digestText, outputText } from "./post-text.js";
import { labelOf, type Target, type Webhooks } from "./webhooks.js";

const LOCK_WAIT_MS = 60_000;
/** Slack takes one message a second, and Feishu five. */
const GAPS_MS = { slack: 1000, feishu: 200, plain: 0 };
const WARNING_PREFIX = "posts to ";
const warningOf = (target: Target) => WARNING_PREFIX + labelOf(target);

const saved = z.object({ posts: z.array(post).default([]) });

type OutboxDeps = Pick<Adapters, "now" | "locks" | "state" | "http"> & Pick<Kernel, "warnings" | "stopping">;

/** Posts to the user's webhook targets. A post is saved before it is sent, so that a failed one can be retried. */
export class Outbox {
  private readonly file: StateFile<z.infer<typeof saved>>;

  constructor(
    private readonly deps: OutboxDeps,
    private readonly webhooks: Webhooks,
  ) {
    this.file = deps.state.open("triggers/outbox", saved);
  }

  async postDigest({ layout }: VaultView, entries: DigestEntry[], words: FeedWords, report: RunReport): Promise<void> {
    const text = digestText(entries, words);
    if (text === "") return;
    const title = noteNameOf(layout.digestOf(localDate(this.deps.now())));
    await this.post(({ digest }) => digest, { source: "digest", title, text }, report);
  }

  async postOutput(view: VaultView, run: SavedRun, report: RunReport): Promise<void> {
    const text = await outputText(view, run);
    if (text === undefined) return;
    const content = { source: `skill ${run.name}`, title: noteNameOf(run.path), text };
    await this.post(({ skills }) => skills.includes(run.name), content, report);
  }

  /** A post that a server refuses permanently is dropped, and `status` mentions it until a later post gets through. */
  async sendAll(report?: RunReport): Promise<void> {
    const { deps, file, webhooks } = this;
    const { warnings, locks, stopping, now } = deps;
    for (const { path: subject } of warnings.all()) {
      if (!subject.startsWith(WARNING_PREFIX)) continue;
      if (!webhooks.read().targets.map(warningOf).includes(subject)) warnings.clearSaved(subject);
    }
    const release = file.read().posts.length > 0 && (await locks.acquire("posts", LOCK_WAIT_MS));
    if (!release) return;
    try {
      const { targets } = webhooks.read();
      const contacted = new Set<Target>();
      for (const waiting of file.read().posts) {
        const target = targets.find(({ url }) => url === waiting.target);
        const retries = new Retries(deps, waiting.id, WAITS.network);
        // A server that asks for a pause means all posts, and not only the one that it answered.
        const pause = new Retries(deps, WARNING_PREFIX + shortHash(waiting.target));
        if (target) {
          if (!retries.isDue || !pause.isDue) continue;
          if (contacted.has(target)) await sleep(GAPS_MS[target.format]);
          contacted.add(target);
          const failure = await this.send(target, waiting).catch(failureOf);
          requireRunning(stopping);
          const willRetry = failure && failure.kind !== "permanent" && retries.fail();
          if (willRetry && failure.notBefore) pause.waitUntil(Math.min(failure.notBefore, now().getTime() + DAY_MS));
          if (failure) {
            const problem = sentences(
              gatewayMessages.notPosted({ title: waiting.title, target: labelOf(target), cause: failure.detail }),
              willRetry && gatewayMessages.willRetry(),
            );
            report?.addNotice(problem);
            warnings.save(warningOf(target), problem);
          } else warnings.clearSaved(warningOf(target));
          if (willRetry) continue;
        }
        file.update((all) => (all.posts = all.posts.filter(({ id }) => id !== waiting.id)));
        retries.forget();
        pause.forget();
      }
    } finally {
      await release();
    }
  }

  /** The note is already committed, so a failure here only adds a notice. */
  private async post(wants: (target: Target) => boolean, content: Omit<Post, "id" | "target">, report: RunReport) {
    try {
      const targets = this.webhooks.read().targets.filter(wants);
      if (targets.length === 0) return;
      const posts = targets.map(({ url }) => ({ id: crypto.randomUUID(), target: url, ...content }));
      this.file.update((all) => all.posts.push(...posts));
      await this.sendAll(report);
    } catch (error) {
      report.addNotice(gatewayMessages.notQueued({ cause: detailOf(error) }));
    }
  }

  private async send(target: Target, waiting: Post): Promise<FetchFailure | undefined> {
    const { http, stopping, now } = this.deps;
    const signal = AbortSignal.any([stopping, AbortSignal.timeout(FETCH_LIMITS.seconds * 1000)]);
    // The user gave this address on this device, so it may be a private one.
    const request = {
      method: "POST",
      ...(await signedRequestFor(target, waiting, now())),
      signal,
      allowPrivate: true,
    } as const;
    return http.request(new URL(target.url), request, (reply) => failureIn(target, reply, now()));
  }
}
