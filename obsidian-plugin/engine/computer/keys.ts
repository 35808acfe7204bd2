// UNFINISHED
import type { Device } from "../../../daemon/node/disk/device.js";
import { DeviceModels } from "../../../daemon/node/llm/device-models.js";
import type { DeviceApi } from "../device-api.js";
import type { RuntimeDeps } from "../runtime.js";

export function computerKeys(_deps: RuntimeDeps, device: Device) {
  const api = {} as Omit<DeviceApi, "conversationFolders" | "watchConversations">;
  return Promise.resolve({ api, models: new DeviceModels(device) });
}
