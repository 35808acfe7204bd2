import type { VaultPath } from "../../daemon/core/vault/paths.js";
import type { Engine } from "../../daemon/engine/engine.js";
import type { Release } from "../../daemon/kernel/ports/locks.js";
import type { Rpc } from "../../daemon/kernel/rpc.js";
import type { DeviceApi } from "./device-api.js";
import type { Choices, EngineOptions, EngineState, HostApi } from "./protocol.js";
import type { Threads } from "./threads.js";

export interface RuntimeDeps {
  host: Rpc<HostApi>;
  threads: Threads;
  options: EngineOptions;
  now?: () => Date;
}

export interface OpenVault extends Pick<EngineState, "git" | "carrier" | "asksPrivateFolders"> {
  engine: Engine;
  /** Adds Notewell's files and makes the first commit, unless that has been done. Recall works meanwhile. */
  setUp(): Promise<void>;
  /** Absent where the engine watches the folder itself. */
  filesChanged?(paths: VaultPath[]): unknown;
  /** Saves what is still only in memory. */
  save?(): Promise<void>;
}

/** One way to run the engine: on Node and the real folder, or on Obsidian's API alone. */
export interface Runtime {
  readonly isComputer: boolean;
  readonly device: DeviceApi;
  /** The choices that apply although the user was never asked, if any do. */
  impliedChoices(): Promise<Choices | undefined>;
  /** Whether a daemon has the vault, or is waiting for it. */
  hasDaemon(): Promise<boolean>;
  /** Takes the lock that allows one engine for each vault. It returns nothing if another has it. */
  claim(): Promise<Release | undefined>;
  open(choices: Choices): Promise<OpenVault>;
}
