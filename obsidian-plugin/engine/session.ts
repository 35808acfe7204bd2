import PQueue from "p-queue";
import { detailOf } from "../../daemon/core/errors.js";
import { type Language, renderAll } from "../../daemon/core/i18n.js";
import type { VaultPath } from "../../daemon/core/vault/paths.js";
import { call, checkInput } from "../../daemon/engine/call.js";
import { keepRunning, type Running } from "../../daemon/engine/keep-running.js";
import type { OperationName } from "../../daemon/features/api.js";
import type { Release } from "../../daemon/kernel/ports/locks.js";
import type { Choices, EngineState } from "./protocol.js";
import type { OpenVault, Runtime } from "./runtime.js";

const DAEMON_CHECK_MS = 500;
/** After a reload, the last engine holds the vault for a moment. One that holds it for this many checks is another window's. */
const CHECKS_BEFORE_SEARCH = 6;
/** These only read, so they are answered before the vault is set up. */
const SEARCHES = new Set<OperationName>(["status", "recall", "ask", "links"]);

interface SessionDeps {
  runtime: Runtime;
  choices: Choices | undefined;
  /** Opens the vault in a way that writes nothing to it. */
  openForSearch: () => Promise<OpenVault>;
  onState: (state: EngineState) => void;
  onStatus: () => void;
}

/** Keeps the plugin's engine running for as long as no daemon wants the vault. */
export class Session {
  private readonly steps = new PQueue({ concurrency: 1 });
  private readonly calls = new Set<Promise<unknown>>();
  private state: EngineState;
  private vault: OpenVault | undefined;
  private running: Running | undefined;
  private release: Release | undefined;
  private setUp: Promise<unknown> = Promise.resolve();
  private refusedClaims = 0;
  private timer: ReturnType<typeof setInterval> | undefined;

  constructor(private readonly deps: SessionDeps) {
    this.state = { mode: "starting", isComputer: deps.runtime.isComputer, choices: deps.choices };
  }

  start(): Promise<void> {
    this.timer = setInterval(() => this.steps.pending === 0 && void this.step(), DAEMON_CHECK_MS);
    return this.step();
  }

  stop(): Promise<void> {
    clearInterval(this.timer);
    return this.steps.add(() => this.close());
  }

  async call(name: OperationName, given: unknown, language: Language): Promise<{ output: unknown } | undefined> {
    if (!SEARCHES.has(name)) await this.setUp;
    const { vault } = this;
    if (!vault || !(this.running || SEARCHES.has(name))) return undefined;
    const work = call(vault.engine.operations, name, checkInput(name, given));
    this.calls.add(work);
    return { output: renderAll(await work.finally(() => this.calls.delete(work)), language) };
  }

  filesChanged(paths: VaultPath[]): void {
    this.vault?.filesChanged?.(paths);
  }

  /** A phone freezes a hidden app, so the edits are committed as it leaves, and missed work is done as it returns. */
  async visibilityChanged(isVisible: boolean): Promise<void> {
    const { vault, running } = this;
    if (!vault || this.state.isComputer) return;
    if (isVisible) {
      vault.filesChanged?.([""]);
      running?.resume();
    } else {
      await running?.commitNow();
      await Promise.all([vault.save?.(), vault.engine.indexer.save()]);
    }
  }

  private step(): Promise<void> {
    return this.steps.add(() =>
      this.follow().catch(async (error: unknown) => {
        await this.close().catch(() => undefined);
        clearInterval(this.timer);
        // Recall needs neither git nor the lock, so it goes on.
        await this.openForSearch().catch(() => undefined);
        this.report({ mode: "failed", problem: detailOf(error) });
      }),
    );
  }

  /** The engine resumes only when both locks are free, and never after a timeout. */
  private async follow(): Promise<void> {
    const { runtime } = this.deps;
    if (await runtime.hasDaemon()) {
      this.report({ mode: "standing-by" });
      return this.close();
    }
    if (this.release || this.state.mode === "search-only") return;
    const choices = this.deps.choices ?? (await runtime.impliedChoices());
    if (!choices) return this.report({ mode: "search-only", carrier: (await this.openForSearch()).carrier });
    const release = await runtime.claim();
    if (!release) {
      if (++this.refusedClaims >= CHECKS_BEFORE_SEARCH) await this.openForSearch();
      return this.report({ mode: "standing-by", choices });
    }
    this.refusedClaims = 0;
    await this.close().finally(() => (this.release = release));

    const vault = this.use(await runtime.open(choices));
    const setUp = vault.setUp().then(() => (this.running = keepRunning(vault.engine)));
    this.setUp = setUp.catch(() => undefined);
    this.report({
      mode: "running",
      choices,
      git: vault.git,
      carrier: vault.carrier,
      asksPrivateFolders: vault.asksPrivateFolders,
    });
    await setUp;
    this.deps.onStatus();
  }

  private async openForSearch(): Promise<OpenVault> {
    if (this.vault) return this.vault;
    const vault = this.use(await this.deps.openForSearch());
    const { engine } = vault;
    engine.parts.watch({ changed: (path) => void engine.indexer.refresh(path), failed: () => undefined });
    void engine.index
      .ready()
      .then(() => engine.indexer.save())
      .finally(this.deps.onStatus);
    return vault;
  }

  private use(vault: OpenVault): OpenVault {
    vault.engine.isRunning = true;
    vault.engine.kernel.events.on("commit", this.deps.onStatus);
    return (this.vault = vault);
  }

  private async close(): Promise<void> {
    const { vault, running, release } = this;
    this.vault = this.running = this.release = undefined;
    try {
      // The engine is interrupted first, so that a call that is waiting for a model gets its answer.
      await vault?.engine.interrupt();
      await Promise.allSettled(this.calls);
      await (running ?? vault?.engine)?.close();
      await vault?.save?.();
    } finally {
      await release?.();
    }
  }

  private report(change: Partial<EngineState>): void {
    if (change.mode === this.state.mode) return;
    this.deps.onState((this.state = { ...this.state, ...change }));
  }
}
