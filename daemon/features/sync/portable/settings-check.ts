import { detailOf } from "../../../core/errors.js";
import { type DisplayText, withoutFullStop } from "../../../core/i18n.js";
import { comparableText } from "../../../core/text/encodings.js";
import { newerFormatIn, parseSettings, SETTINGS_PATH } from "../../../core/vault/settings.js";
import type { SyncGraph } from "../../../portable/git/sync/sync-graph.js";
import { decodeSettings } from "../../../portable/settings-keeper.js";
import { pauseMessages } from "./messages.js";
import { Pause } from "./pauses.js";

async function settingsIn(graph: SyncGraph, commit: string): Promise<Uint8Array> {
  return (await graph.fileIn(commit, SETTINGS_PATH)) ?? new Uint8Array();
}

async function errorIn(graph: SyncGraph, commit: string): Promise<DisplayText | undefined> {
  const bytes = await settingsIn(graph, commit);
  try {
    parseSettings(decodeSettings(bytes));
    return undefined;
  } catch (error) {
    return withoutFullStop(detailOf(error));
  }
}

export async function requireKnownFormat(graph: SyncGraph, remote: string): Promise<void> {
  const format = newerFormatIn(comparableText(await settingsIn(graph, remote)));
  if (format) throw new Pause(pauseMessages.newerFormat({ format }));
}

/** Notewell does not start with invalid settings, so a device that received them could not fetch the fix. */
export async function requireValidSettings(
  graph: SyncGraph,
  { head, remote, target }: { head: string; remote: string | undefined; target: string },
): Promise<void> {
  const error = await errorIn(graph, target);
  if (error === undefined) return;
  if (await errorIn(graph, head)) throw new Pause(pauseMessages.ourSettingsInvalid({ error }));
  const isTheirs = remote !== undefined && (await errorIn(graph, remote)) !== undefined;
  throw new Pause(
    isTheirs ? pauseMessages.theirSettingsInvalid({ error }) : pauseMessages.mergedSettingsInvalid({ error }),
  );
}
