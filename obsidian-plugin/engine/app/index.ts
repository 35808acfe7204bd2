// UNFINISHED
import type { DeviceApi } from "../device-api.js";
import type { OpenVault, Runtime, RuntimeDeps } from "../runtime.js";
import { openForSearch } from "./search-only.js";

export interface AppRuntime extends Runtime {
  /** Opens the vault in a way that writes nothing to it, and that needs no repository. */
  openForSearch(): Promise<OpenVault>;
}

export function appRuntime(deps: RuntimeDeps): Promise<AppRuntime> {
  const fail = () => Promise.reject(new Error("unfinished"));
  return Promise.resolve({
    isComputer: false,
    device: {} as DeviceApi,
    impliedChoices: () => Promise.resolve(undefined),
    hasDaemon: () => Promise.resolve(false),
    claim: () => Promise.resolve(() => Promise.resolve()),
    open: fail,
    openForSearch: () => openForSearch(deps),
  });
}
