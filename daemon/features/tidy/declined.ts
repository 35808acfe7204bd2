import * as z from "zod";
import { DEVICES } from "../../core/vault/layout.js";
import type { Commit } from "../../kernel/ports/history.js";
import { defineChange } from "../../kernel/writes/change-type.js";
import type { TidyDeps } from "./deps.js";
import { tidyMessages } from "./messages.js";

const FILE = "dismissed.txt";

/** The changes that carry out a suggestion. Each names its finding in the commit's `accepts` trailer. */
export const SUGGESTION_ACTIONS = { link: "link-mention", archive: "archive-duplicate" };

export const dismissChange = defineChange({
  action: "dismiss",
  input: z.object({ id: z.string(), kind: z.string() }),
  plan: async ({ overlay, device }, { id, kind }) => {
    const path = `${DEVICES}/${device}/${FILE}`;
    const ids = new Set([...idsIn(await overlay.readable(path)), id]);
    await overlay.write(path, `${[...ids].join("\n")}\n`);
    return { summary: `Dismiss a finding: ${kind}`, message: tidyMessages.dismissed() };
  },
  describe: ({ id }) => tidyMessages.dismissing({ id }),
});

const idsIn = (text = "") => text.split(/\s+/).filter(Boolean);

/** The ids of the findings that were dismissed on any device, and of the suggestions that were carried out and undone. */
export async function declined(deps: Pick<TidyDeps, "openView" | "platform" | "history">): Promise<Set<string>> {
  const overlay = deps.openView().overlay();
  const files = (await overlay.filesIn(DEVICES)).filter((path) => path.endsWith(`/${FILE}`));
  const dismissed = await Promise.all(files.map(async (path) => idsIn(await overlay.readable(path))));
  const undone = await undoneCommits(deps, Object.values(SUGGESTION_ACTIONS));
  return new Set([...dismissed.flat(), ...undone.flatMap(({ accepts }) => accepts ?? [])]);
}

export async function undoneCommits(
  { platform, history }: Pick<TidyDeps, "platform" | "history">,
  actions: string[],
): Promise<Commit[]> {
  const undone: Commit[] = [];
  for (const commit of await platform.commitsOf(actions)) if (await history.activeUndo(commit.id)) undone.push(commit);
  return undone;
}
