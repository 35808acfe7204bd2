import { createNanoEvents } from "nanoevents";
import { FileSystemAdapter, requestUrl, type Vault } from "obsidian";
import type { Message, Rendered } from "../../daemon/core/i18n.js";
import type { Input, OperationName, Output, Status } from "../../daemon/features/api.js";
import { DAEMON_INFO_PATH, type DaemonInfo, daemonInfo } from "../../daemon/core/vault/daemon-info.js";
import { language, t } from "../words/index.js";
import { within } from "../platform/timing.js";
import { readHidden } from "../platform/vault-files.js";

/** No daemon answered. If `wasSent`, it stopped during the request, and may or may not have done the work. */
export class NoDaemonError extends Error {
  constructor(readonly wasSent = false) {
    super(wasSent ? t.daemon.interrupted : t.engine.notRunning);
  }
}

const STATUS_WAIT_MS = 8000;

/** Finds the vault's daemon through its card (`daemon.json`), and finds it again after a restart. */
export class DaemonConnection {
  /** Absent while no daemon answers. */
  status: Rendered<Status> | undefined;
  /** `lost`: the daemon that was answering has stopped, or another has replaced it. */
  readonly events = createNanoEvents<{ lost: () => void }>();
  private card: DaemonInfo | undefined;
  private checking: Promise<void> | undefined;
  private challengedToken: string | undefined;

  constructor(private readonly vault: Vault) {}

  check(): Promise<void> {
    return (this.checking ??= this.findDaemon().then((found) => {
      const hasChanged = found?.card.token !== this.card?.token;
      [this.card, this.status, this.checking] = [found?.card, found?.status, undefined];
      if (hasChanged) this.events.emit("lost");
    }));
  }

  /** Sends an operation that is safe to repeat. If the daemon has restarted, it is sent again to the new one. */
  async read<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    try {
      return await this.failIfLost(this.send(name, input));
    } catch (error) {
      if (!(error instanceof NoDaemonError)) throw error;
      await this.check();
      return this.failIfLost(this.send(name, input));
    }
  }

  /** Sends an operation at most once. Checking first tells a daemon that was absent from one that stopped midway. */
  async change<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    await this.check();
    return this.send(name, input).finally(() => void this.check());
  }

  /**
   * There is no time limit, because a model may take minutes. If the daemon exits, its socket closes and the request
   * fails.
   */
  private send<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    return this.card ? post(this.card, name, input) : Promise.reject(new NoDaemonError());
  }

  /** Fails a read once the daemon stops answering. Writes are never abandoned, because they may still be made. */
  private failIfLost<T>(request: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const stopListening = this.events.on("lost", () => reject(new NoDaemonError(true)));
      request.then(resolve, reject).finally(stopListening);
    });
  }

  private async findDaemon(): Promise<{ card: DaemonInfo; status: Rendered<Status> } | undefined> {
    try {
      const card = daemonInfo.parse(JSON.parse((await readHidden(this.vault, DAEMON_INFO_PATH)) ?? ""));
      const status = await within(STATUS_WAIT_MS, post(card, "status", {}));
      return status?.vault === card.vault && (await this.isOurs(card)) ? { card, status } : undefined;
    } catch {
      return undefined;
    }
  }

  /**
   * A card may name another folder for two reasons: it was copied with the vault, or Obsidian opened this vault through
   * a symbolic link. Removing the card tells which, because a daemon rewrites its own card within seconds.
   */
  private async isOurs({ vault, token }: DaemonInfo): Promise<boolean> {
    const { adapter } = this.vault;
    if (!(adapter instanceof FileSystemAdapter) || token === this.challengedToken) return true;
    if (adapter.getBasePath().normalize() === vault.normalize()) return true;
    await adapter.remove(DAEMON_INFO_PATH);
    this.challengedToken = token;
    return false;
  }
}

async function post<Name extends OperationName>(
  card: DaemonInfo,
  name: Name,
  input: Input<Name>,
): Promise<Output<Name>> {
  let reply: { status: number; body: unknown };
  try {
    const { status, text } = await requestUrl({
      url: `${card.url}/v1/${name}`,
      method: "POST",
      contentType: "application/json",
      headers: { Authorization: `Bearer ${card.token}`, "Notewell-Language": language },
      body: JSON.stringify(input),
      throw: false,
    });
    reply = { status, body: JSON.parse(text) };
  } catch {
    throw new NoDaemonError(true);
  }
  if (reply.status === 200) return reply.body as Output<Name>;
  // The token was refused, so another vault's daemon has taken over the port.
  if (reply.status === 401) throw new NoDaemonError();
  const error = (reply.body as { error?: { message?: string; detail?: Message } } | null)?.error;
  throw new Error(error?.detail?.[language] ?? error?.message ?? `HTTP ${reply.status}`);
}
