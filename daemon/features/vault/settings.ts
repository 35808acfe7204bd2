import { type Document, isScalar, isSeq, parseDocument } from "yaml";
import * as z from "zod";
import type { Planning } from "../../core/changes/plan.js";
import { NotewellError } from "../../core/errors.js";
import { withPrivacy } from "../../core/privacy/privacy-settings.js";
import { cleanText, lineEndOf } from "../../core/text/lines.js";
import { parseSettings, type Settings, SETTINGS_PATH } from "../../core/vault/settings.js";
import { defineChange } from "../../kernel/writes/change-type.js";
import { vaultMessages } from "./messages.js";

/** A folder's name as the settings give it. It throws if the name could not be a private folder. */
const placeOf = (given: unknown) => parseSettings(JSON.stringify({ privateFolders: [given] })).privateFolders[0]!;

/**
 * Adds or removes one folder, and never sets the whole list, so a folder that was added meanwhile stays. The request
 * fails while git is busy: if it waited, the user would take the folder for private before it is. The commit does not
 * name the folder, because agents can read the log.
 */
export const privateFolderChange = defineChange({
  action: "private-folder",
  input: z.object({ folder: z.string(), off: z.boolean().optional() }),
  async plan(context, { folder: given, off }) {
    const folder = placeOf(given);
    const others = context.settings.privateFolders.filter((each) => each !== folder);
    await changeSettings(context, { privateFolders: off ? others : [...others, folder] }, (settings) => {
      const listed = settings.get("privateFolders");
      if (!off) return;
      if (!isSeq(listed)) return settings.set("privateFolders", settings.createNode(others, { flow: true }));
      listed.items = listed.items.filter((item) => !isScalar(item) || placeOf(item.value) !== folder);
    });
    return off
      ? { summary: "Remove a private folder", message: vaultMessages.noLongerPrivate({ folder }) }
      : { summary: "Add a private folder", message: vaultMessages.nowPrivate({ folder }) };
  },
  describe: () => vaultMessages.changingSettings(),
  mayWriteIgnored: true,
});

export const digestTimeChange = defineChange({
  action: "digest-time",
  input: z.object({ at: z.string() }),
  async plan(context, { at }) {
    const { digestAt } = parseSettings(JSON.stringify({ digestAt: at }));
    await changeSettings(context, { digestAt }, (settings) => settings.set("digestAt", digestAt));
    return digestAt === "off"
      ? { summary: "Turn the daily digest off", message: vaultMessages.digestOff() }
      : { summary: `Write the digest at ${digestAt}`, message: vaultMessages.digestAt({ time: digestAt }) };
  },
  describe: () => vaultMessages.changingSettings(),
  mayWriteIgnored: true,
});

const meaningOf = (settings: Settings) =>
  JSON.stringify({ ...settings, privateFolders: [...new Set(settings.privateFolders)].sort() });

/** Edits the file and keeps its comments. It writes nothing unless the result means exactly the wanted change. */
async function changeSettings(
  { overlay, settings }: Planning,
  change: Partial<Settings>,
  edit: (settings: Document) => void,
): Promise<void> {
  const wanted = { ...settings, ...change };
  if (meaningOf(wanted) === meaningOf(settings)) return;
  const text = (await overlay.text(SETTINGS_PATH)) ?? "";
  const document = parseDocument(cleanText(text));
  edit(document);
  const edited = document.toString({ lineWidth: 0, flowCollectionPadding: false }).replaceAll("\n", lineEndOf(text));
  // The settings in force can hide more than the file says, as just after a private folder has moved.
  const next = withPrivacy(edited, wanted);
  if (meaningOf(parseSettings(next)) !== meaningOf(wanted)) {
    throw new NotewellError("conflict", vaultMessages.cannotEditSettings({ path: SETTINGS_PATH }));
  }
  await overlay.write(SETTINGS_PATH, next);
}
