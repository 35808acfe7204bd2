import type { HistoryWriter } from "../../../kernel/ports/history.js";
import type { BuiltInHost } from "../host.js";

/** Those of the paths that git ignores and does not track. */
export async function untrackedAndIgnored(
  { settings }: Pick<BuiltInHost, "settings">,
  history: Pick<HistoryWriter, "ignored" | "tracks">,
  paths: string[],
): Promise<string[]> {
  const ignored = await history.ignored(paths, settings.lastValid());
  const isTracked = await Promise.all(ignored.map((path) => history.tracks(path)));
  return ignored.filter((_, at) => !isTracked[at]);
}
