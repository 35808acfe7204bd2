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
  lesson?: Lesson;
  /** The proposal in review that this change carries out. */
  accepts?: string;
  undoes?: string;
}

/** What a change teaches and why. It goes in the commit, so that history can tell what was learned and then dropped. */
export interface Lesson {
  /** What it is about, such as `memory` or `skill ship-release`. */
  subject: string;
  text: string;
  reason?: string | undefined;
  /** A link to the words that it rests on, and those words. */
  evidence?: string | undefined;
  quote?: string | undefined;
}

export const MEMORY_SUBJECT = "memory";
