import type { Settings } from "../vault/settings.js";
import type { Layout } from "../vault/layout.js";
import type { Overlay } from "./overlay.js";

/** What a change is worked out from. It may be worked out again, if a file changes before it lands. */
export interface Planning {
  id: string;
  /** When it was asked for, which may be long before it lands. */
  date: Date;
  overlay: Overlay;
  layout: Layout;
  settings: Settings;
}

export interface Plan {
  /** The commit's subject. */
  summary: string;
  /** What to tell the person who asked. */
  message: string;
  /** Where nothing needed doing, the change that had already done it. */
  doneBy?: string;
}
