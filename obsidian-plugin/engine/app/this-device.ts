import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import * as z from "zod";
import { DEVICE_ID } from "../../../daemon/core/vault/layout.js";
import type { DeviceSettings } from "../../../daemon/kernel/ports/device-settings.js";
import { RecordState } from "../../../daemon/portable/storage/record-state.js";
import type { RuntimeDeps } from "../runtime.js";

type Host = RuntimeDeps["host"];

const [ID_KEY, RECORDS_KEY] = ["notewell-device", "notewell-device-records"];

/** The id is in neither the vault nor the plugin's data, since those are copied between devices. Either copy restores it. */
export async function deviceIdOf(host: Host): Promise<string> {
  const [local, secret] = await Promise.all([host.loadLocal(ID_KEY), host.readSecret(ID_KEY).catch(() => undefined)]);
  const isId = (value: unknown): value is string => typeof value === "string" && DEVICE_ID.test(value);
  const id = [local, secret].find(isId) ?? bytesToHex(randomBytes(5));
  if (local !== id) await host.saveLocal(ID_KEY, id);
  // One copy is enough on a device whose secret storage does not work.
  if (secret !== id) await host.writeSecret(ID_KEY, id).catch(() => undefined);
  return id;
}

export interface DeviceRecords {
  deviceState: RecordState;
  deviceSettings: DeviceSettings;
}

/** What the device has spent and has been allowed. It is in the app's local storage, where nothing in a vault can change it. */
export async function deviceRecords(host: Host): Promise<DeviceRecords> {
  const saved = z.record(z.string(), z.string()).safeParse(await host.loadLocal(RECORDS_KEY)).data;
  const texts = new Map(Object.entries(saved ?? {}));
  const deviceState = new RecordState(texts, () => host.saveLocal(RECORDS_KEY, Object.fromEntries(texts)));
  const settings = deviceState.open("settings", z.record(z.string(), z.unknown()));
  return {
    deviceState,
    deviceSettings: {
      read: (name, schema) => (name in settings.read() ? schema.parse(settings.read()[name]) : undefined),
      write: (name, value) => settings.update((all) => (all[name] = structuredClone(value))),
    },
  };
}
