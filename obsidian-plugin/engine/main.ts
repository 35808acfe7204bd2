import "./jitless.js";
import "./globals.js";
import { appRuntime } from "./app/index.js";
import { DEVICE_CALLS, type DeviceApi } from "./device-api.js";
import type { EngineApi, HostApi } from "./protocol.js";
import type { Runtime, RuntimeDeps } from "./runtime.js";
import { Session } from "./session.js";
import { connectToStarter, isInWorker } from "./thread-port.js";
import { Threads } from "./threads.js";

let session: Session | undefined;
let runtime: Runtime | undefined;

/** Obsidian's desktop app gives its workers Node. Anywhere else, the engine runs on the app's API alone. */
async function computerRuntime(deps: RuntimeDeps): Promise<Runtime | undefined> {
  const { root } = deps.options;
  if (!root || !isInWorker || !("require" in globalThis)) return undefined;
  return (await import("./computer/index.js")).computerRuntime(deps, root);
}

const device = Object.fromEntries(
  DEVICE_CALLS.map((name) => [
    name,
    (...given: never[]) => (runtime!.device[name] as (...given: never[]) => unknown)(...given),
  ]),
) as unknown as DeviceApi;

const api: EngineApi = {
  ...device,
  async start(options) {
    await session?.stop();
    const deps = { host, threads, options };
    const app = await appRuntime(deps);
    runtime = (await computerRuntime(deps)) ?? app;
    session = new Session({
      runtime,
      choices: options.choices,
      openForSearch: () => app.openForSearch(),
      onState: (state) => void host.stateChanged.asEvent(state),
      onStatus: () => void host.statusChanged.asEvent(),
    });
    await session.start();
  },
  stop: async () => session?.stop(),
  call: async (...given) => session?.call(...given),
  filesChanged: (paths) => session?.filesChanged(paths),
  visibilityChanged: (isVisible) => void session?.visibilityChanged(isVisible),
  fromThread: (id, packet) => threads.receive(id, packet),
};

const host = connectToStarter<HostApi>(api);
const threads = new Threads(host);
