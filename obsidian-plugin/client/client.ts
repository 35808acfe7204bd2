import { createNanoEvents } from "nanoevents";
import { type App, Component } from "obsidian";
import type { RecallRequest } from "../../daemon/core/recall/schemas.js";
import { Layout } from "../../daemon/core/vault/layout.js";
import type { Input, OperationName, Output } from "../../daemon/features/api.js";
import { LIMITS, MEGABYTE } from "../../daemon/core/limits.js";
import type { VaultPath } from "../../daemon/core/vault/paths.js";
import { language } from "../words/index.js";
import { DaemonConnection, NoDaemonError } from "./daemon-connection.js";
import { Debouncer, pause } from "../platform/timing.js";
import { VaultRules } from "../platform/vault-rules.js";
import { createFallbacks, type Fallbacks, type Reply } from "./fallbacks.js";
import { EngineConnection } from "./engine-connection.js";
import { INPUT_CHECKS } from "./input-checks.js";
import { type Delivery, NoEngineError, Router } from "./router.js";

const AFTER_CHANGE_MS = 700;

/** JSON can take six bytes for one character, so a longer capture might exceed the daemon's limit on a request. */
const MAX_CAPTURE_LENGTH = MEGABYTE / 8;

/** These may be sent again if the daemon restarts. */
const REPEATABLE = new Set<OperationName>([
  "status",
  "feed/list",
  "feed/digest",
  "settings/show",
  "log",
  "unsaved",
  "review",
  "tool/waiting",
  "tidy",
  "resurface",
  "memory/list",
  "journey",
  "skill/list",
  "skill/show",
  "skill/history",
  "skill/diff",
  "sync/conflicts",
]);

/** An engine that gets the same words twice keeps them once. */
const KNOWN_IF_REPEATED = new Set<OperationName>(["capture", "remember"]);

const deliveryOf = (name: OperationName): Delivery =>
  REPEATABLE.has(name) ? "read" : KNOWN_IF_REPEATED.has(name) ? "resend" : "once";

const CHANGES_SKILLS = new Set<OperationName>([
  "undo",
  "review/accept",
  "review/reject",
  "tidy/apply",
  "skill/run",
  "skill/learn",
  "skill/feedback",
  "skill/pin",
  "skill/revert",
]);

interface ClientEvents {
  statusChanged: () => unknown;
  /** A different index answers now, or the same one has finished a long update. */
  indexChanged: () => unknown;
  filesChanged: (paths: ReadonlySet<VaultPath>) => unknown;
  /** A file in Notewell's own folder has changed. */
  ownFilesChanged: () => unknown;
  /** A skill may have changed. Its usage counts are in a hidden file, for which Obsidian sends no event. */
  skillsChanged: () => unknown;
  /** An outward write has begun or ceased to wait. */
  writesChanged: () => unknown;
}

/** The plugin's only way to call an operation, whether a daemon or its own engine answers. */
export class Client extends Component {
  readonly events = createNanoEvents<ClientEvents>();
  /** The engine that the plugin carries. It also keeps this device's settings while a daemon has the vault. */
  readonly engine: EngineConnection;
  /** Resolves once Obsidian has listed the vault and the first check for a daemon is over. */
  readonly started: Promise<void>;
  private readonly rules: VaultRules;
  private readonly router: Router;
  private readonly fallbacks: Fallbacks;
  private changedPaths = new Set<VaultPath>();
  private readonly afterChange = new Debouncer(AFTER_CHANGE_MS, () => this.handleFileChanges());
  private indexState: string | undefined;
  private hasPdfsLeft = false;
  private waitingWrites: string[] = [];
  private isListingWrites = false;
  private markStarted = () => {};

  constructor(private readonly app: App) {
    super();
    this.rules = new VaultRules(app.vault);
    const daemon = new DaemonConnection(app.vault);
    this.engine = new EngineConnection(app, () => daemon.status !== undefined);
    this.router = new Router(daemon, this.engine);
    this.fallbacks = createFallbacks(app.vault, this.rules);
    this.started = new Promise((resolve) => (this.markStarted = resolve));
  }

  get layout(): Layout {
    return this.rules.layout;
  }

  /** The last status of the daemon or the plugin's engine. It is absent while neither runs, as before the set-up. */
  get status(): Output<"status"> | undefined {
    return this.engine.state.mode === "running" ? this.router.ownStatus : this.router.daemon.status;
  }

  /** How the index is doing while the plugin only searches, before the set-up. */
  get searchStatus(): Output<"status"> | undefined {
    return this.engine.state.mode === "search-only" ? this.router.ownStatus : undefined;
  }

  /** How many proposals and outward writes wait for an answer. */
  get reviewCount(): number {
    return this.status ? this.status.learning.reviews + this.waitingWrites.length : 0;
  }

  /** The client is loaded once the layout is ready, because until then Obsidian reports every file as new. */
  override onload(): void {
    const { vault, workspace } = this.app;
    const changed = (...paths: string[]) => {
      for (const path of paths) this.changedPaths.add(path);
      this.afterChange.schedule();
    };
    this.registerEvent(vault.on("create", ({ path }) => changed(path)));
    this.registerEvent(vault.on("modify", ({ path }) => changed(path)));
    this.registerEvent(vault.on("delete", ({ path }) => changed(path)));
    this.registerEvent(vault.on("rename", ({ path }, old) => changed(path, old)));
    this.registerEvent(workspace.on("quit", (tasks) => tasks.add(() => this.router.close())));
    this.registerDomEvent(document, "visibilitychange", () => {
      this.afterChange.flush();
      void this.engine.remote.visibilityChanged(!document.hidden).catch(() => undefined);
    });
    this.register(this.router.events.on("checked", () => this.emitStatus()));
    void this.start();
  }

  override onunload(): void {
    this.afterChange.cancel();
    void this.router.close();
  }

  /** Throws `NoEngineError` if nothing could take the operation, and `NoDaemonError` if a daemon stopped during it. */
  async call<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Reply<Name>> {
    if (name === "recall") return (await this.recall(input as Input<"recall">)) as Output<Name>;
    INPUT_CHECKS[name]?.(input);
    const fallback = this.fallbacks[name];
    const isTooLong = name === "capture" && (input as Input<"capture">).text.length > MAX_CAPTURE_LENGTH;
    if (fallback && isTooLong) return fallback(input);
    await this.started;
    this.afterChange.flush();
    const sent = name === "ask" ? { ...input, language, ...this.routes } : input;
    const sentAt = new Date();
    try {
      return await this.router.call(name, sent, deliveryOf(name));
    } catch (error) {
      // No engine can say whether a daemon saved the text. The Inbox gets it anyway, so that nothing is lost.
      if (fallback && error instanceof NoDaemonError) return await fallback(input, sentAt);
      if (fallback && error instanceof NoEngineError) return await fallback(input);
      throw error;
    } finally {
      if (!REPEATABLE.has(name)) void this.router.check();
      if (CHANGES_SKILLS.has(name)) this.events.emit("skillsChanged");
    }
  }

  /** Reads the status at once, after a change to this device's settings, which is not an operation. */
  checkStatus(): Promise<void> {
    return this.router.check();
  }

  private async recall(asked: RecallRequest): Promise<Output<"recall">> {
    const request = { ...asked, query: asked.query.slice(0, LIMITS.queryCharacters), language };
    await this.started;
    this.afterChange.flush();
    // A deep search costs money, so it is never sent twice.
    return this.router.call("recall", { ...request, ...this.routes }, request.deep ? "once" : "read");
  }

  /** The status line already says when search by meaning is off, so this keeps that notice out of every reply. */
  private get routes(): Pick<RecallRequest, "routes"> {
    const isOff = this.status ? this.status.semantic === "off" : !this.engine.state.choices?.meaning;
    return isOff ? { routes: ["keyword", "links"] } : {};
  }

  private async start(): Promise<void> {
    // Starting a worker takes a task of its own, so that loading the plugin stays short.
    await pause();
    void this.engine.start();
    await this.rules.reread();
    await this.router.check();
    this.markStarted();
  }

  /** Writes are kept on the device and not in the vault, so they are asked for at each check. */
  private async listWrites(): Promise<void> {
    if (this.isListingWrites) return;
    this.isListingWrites = true;
    // The review page reports a failure.
    const { writes } = await this.router.call("tool/waiting", {}, "read").catch(() => ({ writes: [] }));
    this.isListingWrites = false;
    const ids = writes.map(({ id }) => id);
    if (ids.join() === this.waitingWrites.join()) return;
    this.waitingWrites = ids;
    this.events.emit("statusChanged");
    this.events.emit("writesChanged");
  }

  private emitStatus(): void {
    if (this.status) void this.listWrites();
    const status = this.status ?? this.searchStatus;
    const isCatchingUp = !status || status.progress?.task === "indexing";
    const before = this.indexState;
    this.indexState = isCatchingUp ? "catching up" : `${status.daemon?.pid ?? this.engine.state.mode}`;
    const hadPdfsLeft = this.hasPdfsLeft;
    this.hasPdfsLeft = status?.progress?.task === "pdfs";
    const hasMore = this.indexState !== before || (hadPdfsLeft && !this.hasPdfsLeft);
    this.events.emit("statusChanged");
    if (hasMore && !isCatchingUp) this.events.emit("indexChanged");
  }

  private handleFileChanges(): void {
    const paths = this.changedPaths;
    this.changedPaths = new Set();
    void this.rules.reread();
    void this.engine.remote.filesChanged([...paths]).catch(() => undefined);
    this.events.emit("filesChanged", paths);
    if (![...paths].some((path) => this.layout.owns(path))) return;
    // The status counts reviews and spending, which change along with Notewell's own files.
    void this.router.check();
    this.events.emit("ownFilesChanged");
  }
}
