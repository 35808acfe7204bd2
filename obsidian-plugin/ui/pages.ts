import type { App } from "obsidian";
import { t } from "../words/index.js";

/** Obsidian's settings would cover whatever opens next. No public call closes them, so this one may do nothing. */
export function closeSettings(app: App): void {
  (app as App & { setting?: { close?: () => void } }).setting?.close?.();
}

/** Shows one of the plugin's pages in the main area, reusing its tab if it has one. */
export async function openPage(app: App, type: string, state: Record<string, unknown>): Promise<void> {
  const { workspace } = app;
  closeSettings(app);
  const leaf = workspace.getLeavesOfType(type)[0] ?? workspace.getLeaf("tab");
  await leaf.setViewState({ type, state, active: true });
  await workspace.revealLeaf(leaf);
}

/** For a commit made directly with git, the actor is the author's name. */
export const actorOf = (actor: string) => (actor === "user" ? t.common.you : actor === "notewell" ? "Notewell" : actor);
