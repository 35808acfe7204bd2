import * as z from "zod";
import { type Connection, connection } from "../../../daemon/kernel/model/connection.js";
import type { ConnectionStore } from "../../../daemon/portable/llm/host.js";
import { parsedIfValid } from "../../../daemon/portable/storage/record-state.js";
import type { RuntimeDeps } from "../runtime.js";

/** Notewell's home on a computer, which a daemon and the command line read. */
export interface DeviceHome {
  readConnection(): Connection | undefined;
  saveConnection(next: Connection | undefined): void;
  saveTokens(tokens: Record<string, string>): void;
}

type Host = Pick<RuntimeDeps["host"], "readSecret" | "writeSecret">;

const MODEL = "notewell-model";
const TOKENS = "notewell-sync-tokens";
/** Present once the user has shared the keys with a daemon. It lasts as long as the secrets that it is about. */
const SHARED = "notewell-shared-with-daemon";

/**
 * The model's connection and the sync tokens, in Obsidian's secret storage. The address and the cap are kept with the
 * key, so that nothing in the vault can redirect it.
 */
export class Secrets implements ConnectionStore {
  private constructor(
    private readonly host: Host,
    private readonly home: DeviceHome | undefined,
    private own: Connection | undefined,
    /** From a server's origin to its token. */
    public tokens: Record<string, string>,
    private isShared: boolean,
  ) {}

  static async load(host: Host, home: DeviceHome | undefined): Promise<Secrets> {
    const [model, tokens, shared] = await Promise.all([MODEL, TOKENS, SHARED].map((name) => host.readSecret(name)));
    // The user can edit a secret in Obsidian's settings. One that cannot be read counts as absent, and is entered anew.
    const byOrigin = parsedIfValid(tokens, z.record(z.string(), z.string())) ?? {};
    return new Secrets(host, home, parsedIfValid(model, connection), byOrigin, Boolean(home && shared));
  }

  /** Once it is shared, the device's copy counts, so that a change on the command line reaches the plugin too. */
  get keptBy(): "plugin" | "device" {
    return this.own && !this.isShared ? "plugin" : "device";
  }

  read(): Connection | undefined {
    return this.keptBy === "plugin" ? this.own : this.home?.readConnection();
  }

  /** A key that was typed into the plugin reaches the device's home only if the user has shared their keys. */
  async save(next: Connection): Promise<void> {
    const devices = this.keptBy === "device" ? this.read() : undefined;
    const isDevices = devices?.key === next.key && devices.baseUrl === next.baseUrl;
    if (isDevices || this.isShared) this.home?.saveConnection(next);
    if (!isDevices || this.own?.key === next.key) await this.saveOwn(next);
  }

  async disconnect(): Promise<void> {
    if (this.keptBy === "device") this.home?.saveConnection(undefined);
    await this.saveOwn(undefined);
  }

  async setToken(origin: string, token: string | undefined): Promise<void> {
    const tokens = { ...this.tokens };
    if (token) tokens[origin] = token;
    else delete tokens[origin];
    await this.host.writeSecret(TOKENS, Object.keys(tokens).length > 0 ? JSON.stringify(tokens) : undefined);
    this.tokens = tokens;
    if (this.isShared) this.home?.saveTokens(tokens);
  }

  /** Returns false on a device with no home. */
  async share(): Promise<boolean> {
    if (!this.home) return false;
    if (this.keptBy === "plugin") this.home.saveConnection(this.own);
    this.home.saveTokens(this.tokens);
    await this.host.writeSecret(SHARED, "yes");
    return (this.isShared = true);
  }

  private async saveOwn(next: Connection | undefined): Promise<void> {
    await this.host.writeSecret(MODEL, next && JSON.stringify(next));
    this.own = next;
  }
}
