import { createNanoEvents } from "nanoevents";
import { Platform } from "obsidian";
import type { Input, OperationName, Output } from "../../daemon/features/api.js";
import { pause, within } from "../platform/timing.js";
import { t } from "../words/index.js";
import { type DaemonConnection, NoDaemonError } from "./daemon-connection.js";
import type { EngineConnection } from "./engine-connection.js";

/** How often to ask for the status. While the vault changes hands, that is how the new owner is found. */
const CHECK_MS = { absent: 500, busy: 2000, quiet: 10_000 };
/** How long a call waits while neither the daemon nor the plugin's engine has the vault. */
const HANDOVER_MS = 15_000;
const RETRY_MS = 100;
/** The first status reads the whole of the last commit, so it lets a recall that is already waiting go first. */
const FIRST_STATUS_WAIT_MS = 3000;

/** The operation needs the vault to be set up on this device, or the engine could not start. Nothing was done. */
export class NoEngineError extends Error {
  constructor(readonly reason: "not-set-up" | "not-running") {
    super(reason === "not-set-up" ? t.engine.notSetUp : t.engine.notRunning);
  }
}

/**
 * What becomes of a call if the daemon stops while it has it. `read`: it is abandoned and asked anew. `resend`: once
 * it has failed, it goes to the next owner, which knows a repeat. `once`: it fails.
 */
export type Delivery = "read" | "resend" | "once";

/** Sends each operation to whichever has the vault now: a daemon, or the plugin's own engine. */
export class Router {
  readonly events = createNanoEvents<{ checked: () => void }>();
  /** The plugin's own engine's last status, in whatever mode it is. */
  ownStatus: Output<"status"> | undefined;
  private nextCheck: number | undefined;
  private checking: Promise<void> | undefined;
  private mustCheckAgain = false;
  private isClosed = false;
  private lastRecall: Promise<unknown> | undefined;

  constructor(
    readonly daemon: DaemonConnection,
    readonly engine: EngineConnection,
  ) {
    for (const event of ["stateChanged", "statusChanged"] as const) engine.events.on(event, () => void this.check());
  }

  call<Name extends OperationName>(name: Name, input: Input<Name>, delivery: Delivery): Promise<Output<Name>> {
    const reply = this.deliver(name, input, delivery);
    if (name === "recall") this.lastRecall = reply.catch(() => undefined);
    return reply;
  }

  check(): Promise<void> {
    this.mustCheckAgain = this.checking !== undefined;
    return (this.checking ??= this.readStatus().finally(() => {
      this.checking = undefined;
      if (this.isClosed) return;
      this.events.emit("checked");
      window.clearTimeout(this.nextCheck);
      this.nextCheck = window.setTimeout(() => void this.check(), this.mustCheckAgain ? RETRY_MS : this.interval);
    }));
  }

  close(): Promise<void> {
    this.isClosed = true;
    window.clearTimeout(this.nextCheck);
    return this.engine.stop();
  }

  private async deliver<Name extends OperationName>(
    name: Name,
    input: Input<Name>,
    delivery: Delivery,
  ): Promise<Output<Name>> {
    const { daemon, engine } = this;
    for (let deadline = performance.now() + HANDOVER_MS; ; await this.untilRetry()) {
      const { mode } = engine.state;
      if (daemon.status && mode !== "running") {
        try {
          return await (delivery === "read" ? daemon.read(name, input) : daemon.change(name, input));
        } catch (error) {
          if (!(error instanceof NoDaemonError) || (error.wasSent && delivery === "once")) throw error;
          if (error.wasSent && delivery === "resend") return this.call(name, input, "once");
        }
      } else {
        const output = await engine.call(name, input);
        if (output) return output;
        // A daemon may have started since the last check, so it is looked for once more before the call is given up.
        if ((mode === "search-only" || mode === "failed") && !Platform.isMobile) await daemon.check();
        if (daemon.status && mode !== "running") continue;
        if (mode === "search-only" && engine.state.mode === mode) throw new NoEngineError("not-set-up");
        if (mode === "starting") deadline = performance.now() + HANDOVER_MS;
        if (mode === "failed") deadline = 0;
      }
      if (this.isClosed || performance.now() > deadline) throw new NoEngineError("not-running");
    }
  }

  private untilRetry(): Promise<void> {
    let stopListening = () => {};
    const changed = new Promise<void>((resolve) => (stopListening = this.engine.events.on("stateChanged", resolve)));
    return Promise.race([changed, pause(RETRY_MS)]).finally(stopListening);
  }

  private get interval(): number {
    const status = this.daemon.status ?? this.ownStatus;
    if (!status) return this.engine.state.mode === "failed" ? CHECK_MS.busy : CHECK_MS.absent;
    const looksForDaemon = !Platform.isMobile && !this.engine.state.isComputer;
    // A download that fails at once has never shown any progress.
    const isWorking = status.progress || status.indexing || status.semantic === "indexing";
    return isWorking || looksForDaemon ? CHECK_MS.busy : CHECK_MS.quiet;
  }

  private async readStatus(): Promise<void> {
    const { daemon, engine } = this;
    const { mode, isComputer } = engine.state;
    const isOwn = mode === "running" || mode === "search-only";
    // An engine with Node sees a daemon's lock by itself.
    const mayHaveDaemon = !isOwn || !isComputer || daemon.status;
    // A phone has no daemon. Any card on it was copied from a computer by a file sync.
    if (!Platform.isMobile && mayHaveDaemon) await daemon.check();
    if (isOwn && !this.ownStatus && this.lastRecall) await within(FIRST_STATUS_WAIT_MS, this.lastRecall);
    this.ownStatus = isOwn ? await engine.call("status", {}).catch(() => this.ownStatus) : undefined;
  }
}
