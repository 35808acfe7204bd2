import { SavedModels } from "../../portable/llm/saved-models.js";
import type { Device } from "../disk/device.js";
import { modelHostOf } from "./connect.js";
import { deviceLedger } from "./ledger.js";

/** The connection and the spending that are saved in the device's home. */
export class DeviceModels extends SavedModels {
  constructor(device: Device, now?: () => Date) {
    super(modelHostOf(device), deviceLedger(device), now);
  }
}
