import { appDevice } from "./app-device.js";
import { gitOverHttp } from "./git-servers.js";
import { folderWith } from "./vault.js";

/** Serves a bare repository as GitHub does, where a fetch may leave out files. */
export function servedWithFilters(remote) {
  remote.git("config", "uploadpack.allowFilter", "true");
  remote.git("config", "uploadpack.allowAnySHA1InWant", "true");
  return gitOverHttp(remote);
}

/** A network that counts what it brings, and that can be down or lose the reply to a push. */
export function networkOf(line) {
  return async ({ url, method, headers, body }) => {
    if (line.isOffline) throw new Error("The Internet connection appears to be offline.");
    const reply = await fetch(url, { method, headers, body });
    const bytes = new Uint8Array(await reply.arrayBuffer());
    if (line.losesReply && url.endsWith("/git-receive-pack")) throw new Error("The network connection was lost.");
    line.bytes += bytes.length;
    return { status: reply.status, headers: Object.fromEntries(reply.headers), body: bytes };
  };
}

/** A phone that was just set up on these files. It stays the same object when the app is started again. */
export async function phoneWith(files = {}, choices = {}, options = {}) {
  const folder = folderWith(files);
  const phone = { ...folder, isPhone: true, isOffline: false, losesReply: false, bytes: 0 };
  const app = appDevice(folder, { send: networkOf(phone), ...options });
  phone.head = () => phone.engine.parts.adapters.history.head();
  phone.restart = async () => {
    phone.kill?.();
    await phone.close?.().catch(() => undefined);
    Object.assign(phone, await app.open(choices));
  };
  /** Kills the app at the nth write of some work, if it comes to that many, and starts it again. */
  phone.killDuring = async (work, nth, how) => {
    void phone.killAt(nth, how);
    await work().catch((error) => {
      if (!phone.disk.isKilled()) throw error;
    });
    const wasKilled = phone.disk.isKilled();
    await phone.restart();
    return wasKilled;
  };
  await phone.restart();
  return phone;
}
