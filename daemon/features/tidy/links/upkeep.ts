import { detailOf } from "../../../core/errors.js";
import { DAY_MS } from "../../../core/notes/dates.js";
import type { ChangeReply } from "../../../core/schemas.js";
import type { BackgroundWork } from "../../../kernel/feature.js";
import { declined, undoneCommits } from "../declined.js";
import type { TidyDeps } from "../deps.js";
import { idOf } from "../ids.js";
import { tidyMessages } from "../messages.js";
import type { Move } from "../platform.js";
import type { BrokenLink } from "./broken-links.js";
import { type LinkDeps, linkFindings, repairable } from "./findings.js";
import { REPAIR_ACTION, repairChange } from "./repair.js";

const WARNING = "links";
/** After this, a broken link is left to the list, so that `status` does not nag. */
const WARN_FOR_MS = 7 * DAY_MS;

/** Repairs the links that Notewell wrote itself, where git followed the file and the user has not undone the repair. */
export async function repairOwnLinks(deps: LinkDeps, moves: Move[][]): Promise<ChangeReply | undefined> {
  const view = deps.openView();
  const mayHoldOwn = ({ note }: BrokenLink) => view.layout.owns(note) || view.settings.linkedFromInYourNotes;
  const sure = (await repairable(deps, view, moves)).links.filter((link) => link.isSure && mayHoldOwn(link));
  if (sure.length === 0) return undefined;
  const undone = await undoneCommits(deps, [REPAIR_ACTION]);
  const wasUndone = ({ note, cause }: BrokenLink) =>
    undone.some(({ paths, date }) => paths.includes(note) && cause.date && !(new Date(cause.date) > new Date(date)));
  const links = sure.filter((link) => !wasUndone(link)).map(({ note, target, to }) => ({ note, target, to }));
  const reply = await deps.writes.submit(repairChange, { links, isUnasked: true });
  return reply.state === "committed" ? reply : undefined;
}

/**
 * In a daemon, looks at links whenever a move has been committed. By then Obsidian has updated the links of a rename
 * that it made itself.
 */
export function watchLinks(deps: LinkDeps & Pick<TidyDeps, "warnings">, after: Promise<void>): BackgroundWork {
  const { history, platform, warnings, stopping } = deps;
  let [turns, isQueued, commitsSeen] = [after, false, 0];

  async function look(): Promise<void> {
    isQueued = false;
    if (stopping.aborted || !history.isOpen || (await history.pauseReason())) return;
    const moves = await platform.committedMoves();
    if (moves.length === commitsSeen && !warnings.has(WARNING)) return;
    await repairOwnLinks(deps, moves);
    const isFresh = (date = "") => deps.now().getTime() - new Date(date).getTime() < WARN_FOR_MS;
    const fresh = (await linkFindings(deps, moves)).filter(({ date }) => isFresh(date));
    const dismissed = fresh.length > 0 ? await declined(deps) : undefined;
    const first = fresh.find((finding) => !dismissed?.has(idOf(finding)));
    if (first) warnings.set(WARNING, tidyMessages.seeTidy({ problem: first.title }));
    else warnings.clear(WARNING);
    commitsSeen = moves.length;
  }

  const committed = () => {
    if (isQueued) return;
    isQueued = true;
    turns = turns.then(look).catch((error: unknown) => {
      if (!stopping.aborted) warnings.set(WARNING, tidyMessages.notChecked({ cause: detailOf(error) }));
    });
  };
  committed();
  return { committed, stop: () => turns };
}
