import { getLanguage } from "obsidian";
import type { Language } from "../../daemon/core/i18n.js";
import { english } from "./english.js";
import { chinese } from "./chinese.js";

/** Obsidian restarts when its language changes. */
export const language: Language = getLanguage().startsWith("zh") ? "zh" : "en";

/** The plugin's interface text, in Obsidian's language. */
export const t = language === "zh" ? chinese : english;
