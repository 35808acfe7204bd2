import { createNanoEvents } from "nanoevents";
import { type App, FileSystemAdapter, Platform } from "obsidian";
import * as z from "zod/mini";
import { detailOf } from "../../daemon/core/errors.js";
import type { Input, OperationName, Output } from "../../daemon/features/api.js";
import { connectRpc, type Packet, type Rpc } from "../../daemon/kernel/rpc.js";
import type { Choices, EngineApi, EngineState, HostApi } from "../engine/protocol.js";
import { appPdfs } from "../platform/app-pdfs.js";
import { appVault } from "../platform/app-vault.js";
import { pause, within } from "../platform/timing.js";
import { send } from "../platform/web.js";
import { type StartedThread, startThread, unpack } from "../threads/start-thread.js";
import { language } from "../words/index.js";

const CACHE_KEY = "notewell-cache";
const CHOICES_KEY = "notewell-choices";
/** If the engine has not stopped by then, it is ended. The journal lets the next one finish its work. */
const STOP_WAIT_MS = 20_000;

const savedChoices = z.looseObject({ history: z.boolean(), meaning: z.boolean() });

/** The main thread's side of the engine that the plugin carries. */
export class EngineConnection {
  state: EngineState = { mode: "starting", isComputer: false };
  readonly events = createNanoEvents<Record<"stateChanged" | "statusChanged", () => void>>();
  readonly remote: Rpc<EngineApi>;
  private readonly threads = new Map<number, StartedThread>();
  private worker: Promise<StartedThread> | undefined;
  private receive: (packet: Packet) => void = () => undefined;
  private opening = Promise.resolve();
  private isStopped = false;

  constructor(
    private readonly app: App,
    hasDaemon: () => boolean,
  ) {
    const host: HostApi = {
      ...appVault(app),
      ...appPdfs(app.vault),
      stateChanged: (state) => this.report(state),
      statusChanged: () => this.events.emit("statusChanged"),
      hasDaemon,
      send,
      readSecret: (name) => app.secretStorage.getSecret(name) || undefined,
      writeSecret: (name, value) => app.secretStorage.setSecret(name, value ?? ""),
      startThread: async (id, name) => {
        const thread = await startThread(name, (packet) => void this.remote.fromThread.asEvent(id, packet));
        if (this.remote.$closed) thread.end();
        else this.threads.set(id, thread);
      },
      toThread: (id, packet) => this.threads.get(id)?.post(packet),
      endThread: (id) => {
        this.threads.get(id)?.end();
        this.threads.delete(id);
      },
      unpack,
    };
    this.remote = connectRpc<EngineApi>(host, {
      post: (packet) =>
        this.startWorker().then(
          (worker) => worker.post(packet),
          (error: Error) => {
            // The next start tries again.
            this.worker = undefined;
            void this.remote.$rejectPendingCalls(({ reject }) => reject(error));
          },
        ),
      listen: (receive) => (this.receive = receive),
    });
  }

  /** Unpacks and compiles the engine while Obsidian is still starting. It reads nothing, and `start` reports a failure. */
  async warmUp(): Promise<void> {
    await pause();
    if (!this.isStopped) await this.startWorker().catch(() => undefined);
  }

  /** Opens the vault with the saved choices. It also serves to try again after a failure. */
  start(): Promise<void> {
    return (this.opening = this.opening.then(async () => {
      if (this.isStopped) return;
      const { vault } = this.app;
      this.report({ ...this.state, mode: "starting", problem: undefined });
      await this.remote
        .start({
          root: vault.adapter instanceof FileSystemAdapter ? vault.adapter.getBasePath() : undefined,
          name: vault.getName(),
          configDir: vault.configDir,
          language,
          isPhone: Platform.isMobile,
          cache: this.cacheName(),
          choices: savedChoices.safeParse(this.app.loadLocalStorage(CHOICES_KEY)).data,
        })
        .catch((error: unknown) => this.report({ ...this.state, mode: "failed", problem: detailOf(error) }));
    }));
  }

  /** Saves the user's choices for this device, and opens the vault again with them. */
  choose(choices: Choices): Promise<void> {
    this.app.saveLocalStorage(CHOICES_KEY, choices);
    return this.start();
  }

  /** Returns nothing, and has done nothing, if this engine cannot take the call now. */
  async call<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name> | undefined> {
    if (this.isStopped || !this.worker) return undefined;
    const reply = await this.remote.call(name, input, language).catch((error: unknown) => {
      // A call that waited for a worker which never started has done nothing.
      if (this.worker) throw error;
      return undefined;
    });
    return reply?.output as Output<Name> | undefined;
  }

  async stop(): Promise<void> {
    if (this.isStopped) return;
    this.isStopped = true;
    if (this.worker) await within(STOP_WAIT_MS, this.remote.stop()).catch(() => undefined);
    this.remote.$close();
    for (const thread of this.threads.values()) thread.end();
    (await this.worker?.catch(() => undefined))?.end();
  }

  private startWorker(): Promise<StartedThread> {
    return (this.worker ??= startThread("engine", (received) => this.receive(received)));
  }

  private report(state: EngineState): void {
    this.state = state;
    this.events.emit("stateChanged");
  }

  /** All vaults on a device share one IndexedDB, so each keeps a random cache name in its own local storage. */
  private cacheName(): string {
    const saved: unknown = this.app.loadLocalStorage(CACHE_KEY);
    const name = typeof saved === "string" ? saved : `notewell-${Math.random().toString(36).slice(2)}`;
    this.app.saveLocalStorage(CACHE_KEY, name);
    return name;
  }
}
