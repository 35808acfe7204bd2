import { createNanoEvents } from "nanoevents";
import { type App, Component, Platform } from "obsidian";
import type { RecallRequest } from "../../daemon/core/recall/schemas.js";
import { Layout } from "../../daemon/core/vault/layout.js";
import type { Input, OperationName, Output } from "../../daemon/features/api.js";
import { LIMITS, MEGABYTE } from "../../daemon/core/limits.js";
import type { VaultPath } from "../../daemon/core/vault/paths.js";
import { LocalIndex } from "../local/local-index.js";
import { language, t } from "../words/index.js";
import { DaemonConnection, NoDaemonError } from "./daemon-connection.js";
import { Debouncer, idle } from "../platform/timing.js";
import { VaultRules } from "../platform/vault-rules.js";
import { createFallbacks, type Fallbacks, type Reply } from "./fallbacks.js";
import { INPUT_CHECKS } from "./input-checks.js";

/** How often to check for a daemon. With none, a check reads one small file; with one, it sends a request. */
const CHECK_MS = { absent: 2000, busy: 2000, quiet: 10_000 };
const AFTER_CHANGE_MS = 700;
const CACHE_KEY = "notewell-cache";

/** JSON can take six bytes for one character, so a longer capture might exceed the daemon's limit on a request. */
const MAX_CAPTURE_LENGTH = MEGABYTE / 8;

/** These may be sent again if the daemon restarts. Every other operation is sent only once. */
const REPEATABLE = new Set<OperationName>([
  "status",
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

/** The plugin's only way to call an operation. It chooses between the daemon, the local index and the Inbox. */
export class Client extends Component {
  readonly events = createNanoEvents<ClientEvents>();
  /** Resolves once Obsidian has listed the vault and the first check for a daemon is over. */
  readonly started: Promise<void>;
  private readonly rules: VaultRules;
  private readonly daemon: DaemonConnection;
  private readonly fallbacks: Fallbacks;
  /** Absent while a daemon answers, and until the first check for one. */
  private local: LocalIndex | undefined;
  private changedPaths = new Set<VaultPath>();
  private readonly afterChange = new Debouncer(AFTER_CHANGE_MS, () => this.handleFileChanges());
  private nextCheck: number | undefined;
  private indexState: string | undefined;
  private waitingWrites: string[] = [];
  private isListingWrites = false;
  private isUnloaded = false;
  private markStarted = () => {};

  constructor(private readonly app: App) {
    super();
    this.daemon = new DaemonConnection(app.vault);
    this.rules = new VaultRules(app.vault);
    this.fallbacks = createFallbacks(app.vault, this.rules);
    this.started = new Promise((resolve) => (this.markStarted = resolve));
  }

  get layout(): Layout {
    return this.rules.layout;
  }

  /** The daemon's last status. It is absent while no daemon answers. */
  get status(): Output<"status"> | undefined {
    return this.daemon.status;
  }

  /** How many proposals and outward writes wait for an answer. */
  get reviewCount(): number {
    return this.status ? this.status.learning.reviews + this.waitingWrites.length : 0;
  }

  /** Absent unless the plugin is searching its own index. */
  get localStatus() {
    return this.local && { ...this.local.status, settingsProblem: this.rules.problem };
  }

  /** The client is loaded once the layout is ready, because until then Obsidian reports every file as new. */
  override onload(): void {
    const { vault } = this.app;
    const changed = (...paths: string[]) => {
      for (const path of paths) this.changedPaths.add(path);
      this.afterChange.schedule();
    };
    this.registerEvent(vault.on("create", ({ path }) => changed(path)));
    this.registerEvent(vault.on("modify", ({ path }) => changed(path)));
    this.registerEvent(vault.on("delete", ({ path }) => changed(path)));
    this.registerEvent(vault.on("rename", ({ path }, old) => changed(path, old)));
    this.register(this.daemon.events.on("checked", () => this.chooseIndex()));
    void this.start();
  }

  override onunload(): void {
    this.isUnloaded = true;
    window.clearTimeout(this.nextCheck);
    this.afterChange.cancel();
    this.local?.close();
  }

  /** Throws `NoDaemonError` if the operation needs the daemon and none answers. */
  async call<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Reply<Name>> {
    if (name === "recall") return (await this.recall(input as Input<"recall">)) as Output<Name>;
    if (name === "ask") return (await this.ask(input as Input<"ask">)) as Output<Name>;
    INPUT_CHECKS[name]?.(input);
    const fallback = this.fallbacks[name];
    const isTooLong = name === "capture" && (input as Input<"capture">).text.length > MAX_CAPTURE_LENGTH;
    if (fallback && isTooLong) return fallback(input);
    await this.started;
    try {
      return await (REPEATABLE.has(name) ? this.daemon.read(name, input) : this.daemon.change(name, input));
    } catch (error) {
      // The daemon may have saved the text before it stopped. The Inbox gets it anyway, since a duplicate loses nothing.
      if (fallback && error instanceof NoDaemonError) return await fallback(input);
      throw error;
    } finally {
      if (CHANGES_SKILLS.has(name)) this.events.emit("skillsChanged");
    }
  }

  private async recall(asked: RecallRequest): Promise<Output<"recall">> {
    const request = { ...asked, query: asked.query.slice(0, LIMITS.queryCharacters), language };
    await this.started;
    this.afterChange.flush();
    const { local, daemon } = this;
    // A deep search costs money, so it is never sent twice.
    if (request.deep) return daemon.change("recall", { ...request, ...this.routes });
    try {
      return await (local ? local.recall(request) : daemon.read("recall", { ...request, ...this.routes }));
    } catch (error) {
      if (error instanceof NoDaemonError) await daemon.check();
      if (this.local === local) throw error;
      return this.recall(asked);
    }
  }

  /** With no daemon there is no model, so the reply has only the sources. */
  private async ask({ question }: Input<"ask">): Promise<Output<"ask">> {
    await this.started;
    try {
      return await this.daemon.change("ask", { question, language, ...this.routes });
    } catch (error) {
      if (!(error instanceof NoDaemonError) || error.wasSent) throw error;
      const { results, notices } = await this.recall({ query: question, draft: false });
      if (results.length === 0) return { state: "nothing", answer: t.search.nothing, sources: [], notices };
      return { state: "no-model", answer: t.ask.noDaemon, sources: results, notices };
    }
  }

  /** The status line already says when search by meaning is off, so this keeps that notice out of every reply. */
  private get routes(): Pick<RecallRequest, "routes"> {
    return this.daemon.status?.semantic === "off" ? { routes: ["keyword", "links"] } : {};
  }

  /** Each step waits for an idle moment, because Obsidian is starting too. */
  private async start(): Promise<void> {
    await idle();
    await this.rules.reread();
    await idle();
    if (!this.isUnloaded) await this.daemon.check();
    this.markStarted();
  }

  private chooseIndex(): void {
    const { status } = this.daemon;
    if (status) {
      this.local?.close();
      this.local = undefined;
      void this.listWrites();
    } else if (!this.local) {
      const place = { cache: this.cacheName(), isPhone: Platform.isMobile };
      this.local = new LocalIndex(this.app.vault, this.rules, place, () => this.emitStatus());
      void this.local.sweep();
    }
    this.emitStatus();
    window.clearTimeout(this.nextCheck);
    const wait = !status ? CHECK_MS.absent : status.progress || status.indexing ? CHECK_MS.busy : CHECK_MS.quiet;
    if (!Platform.isMobile) this.nextCheck = window.setTimeout(() => void this.daemon.check(), wait);
  }

  /** Writes are kept on the device and not in the vault, so they are asked for at each check. */
  private async listWrites(): Promise<void> {
    if (this.isListingWrites) return;
    this.isListingWrites = true;
    // The review page reports a failure.
    const { writes } = await this.daemon.read("tool/waiting", {}).catch(() => ({ writes: [] }));
    this.isListingWrites = false;
    const ids = writes.map(({ id }) => id);
    if (ids.join() === this.waitingWrites.join()) return;
    this.waitingWrites = ids;
    this.events.emit("statusChanged");
    this.events.emit("writesChanged");
  }

  private emitStatus(): void {
    const { status } = this.daemon;
    const isCatchingUp = this.local ? this.local.status.progress : status?.progress?.task === "indexing";
    const before = this.indexState;
    this.indexState = isCatchingUp ? "catching up" : String(status?.daemon?.pid);
    this.events.emit("statusChanged");
    if (this.indexState !== before && !isCatchingUp) this.events.emit("indexChanged");
  }

  private handleFileChanges(): void {
    const paths = this.changedPaths;
    this.changedPaths = new Set();
    void (this.local ? this.local.sweep() : this.rules.reread());
    this.events.emit("filesChanged", paths);
    if (![...paths].some((path) => this.layout.owns(path))) return;
    // The status counts reviews and spending, which change along with Notewell's own files.
    if (!this.local) void this.daemon.check();
    this.events.emit("ownFilesChanged");
  }

  /** All vaults on a device share one IndexedDB, so each keeps a random cache name in its own local storage. */
  private cacheName(): string {
    const saved: unknown = this.app.loadLocalStorage(CACHE_KEY);
    const name = typeof saved === "string" ? saved : `notewell-${Math.random().toString(36).slice(2)}`;
    this.app.saveLocalStorage(CACHE_KEY, name);
    return name;
  }
}
