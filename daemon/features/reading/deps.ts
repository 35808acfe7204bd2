import type { Adapters, Kernel } from "../../kernel/kernel.js";
import type { ReadingPlatform } from "./platform.js";

export interface ReadingDeps extends Pick<Adapters, "now" | "index" | "state">, Pick<Kernel, "openView" | "stopping"> {
  platform: ReadingPlatform;
}
