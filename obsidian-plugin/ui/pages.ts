import type { App } from "obsidian";
import { t } from "../words/index.js";

/** Shows one of the plugin's pages in the main area, in the tab that it has already if there is one. */
export async function openPage({ workspace }: App, type: string, state: Record<string, unknown>): Promise<void> {
  const leaf = workspace.getLeavesOfType(type)[0] ?? workspace.getLeaf("tab");
  await leaf.setViewState({ type, state, active: true });
  await workspace.revealLeaf(leaf);
}

/** A commit made with git has its author's name. */
export const actorOf = (actor: string) => (actor === "user" ? t.common.you : actor === "notewell" ? "Notewell" : actor);
