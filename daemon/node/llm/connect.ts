import { rmSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../core/system-errors.js";
import { type Connection, connection } from "../../kernel/model/connection.js";
import { connect, type Connected, type ConnectOptions, type KeySource } from "../../portable/llm/connect.js";
import type { ModelHost } from "../../portable/llm/host.js";
import type { AskForPrice } from "../../portable/llm/price-setup.js";
import { readSettingsFile, writeSettingsFile } from "../disk/device-settings.js";
import type { Device } from "../disk/device.js";
import { nodeNetwork } from "./network.js";

const fileOf = (device: Device) => join(device.home, "model.json");

export const savedConnection = (device: Device) => readSettingsFile(fileOf(device), connection);
export const saveConnection = (device: Device, next: Connection) => writeSettingsFile(fileOf(device), next);

export const modelHostOf = (device: Device): ModelHost => ({
  network: nodeNetwork(device.env),
  store: { read: () => savedConnection(device), save: (next) => saveConnection(device, next) },
});

/** Saves the connection in the device's home. The key comes from the server's usual variable, or else is asked for. */
export function connectModel(
  device: Device,
  options: ConnectOptions,
  askForKey: KeySource["ask"],
  askForPrice?: AskForPrice,
): Promise<Connected> {
  const variables = { env: device.env, file: fileOf(device) };
  return connect(modelHostOf(device), options, { ask: askForKey, variables }, askForPrice);
}

export function disconnectModel(device: Device): boolean {
  try {
    rmSync(fileOf(device));
    return true;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return false;
    throw error;
  }
}
