import * as z from "zod/mini";
import { parse } from "yaml";
import { messageOf, NotewellError } from "../errors.js";
import type { DisplayText } from "../i18n.js";
import { asIssue, firstIssue } from "../schema-issues.js";
import { cleanText } from "../text/lines.js";
import { DEVICE_ID } from "./layout.js";
import { vaultFileMessages } from "./messages.js";
import { safeFileName } from "./paths.js";
import { closestSettingName } from "./setting-names.js";

export const SETTINGS_PATH = ".notewell/config.yaml";
export const DEFAULT_FOLDER = "Notewell";
const FORMAT = 1;

const positive = z.number().check(z.positive());
const seconds = positive.check(z.maximum(86_400));

const folder = z.string().check(
  z.overwrite((name) => name.normalize("NFC").replace(/\/$/, "")),
  z.refine(
    (name) =>
      name
        .split("/")
        .every(
          (part) =>
            /^[^.\s]/.test(part) && !/[\\:*?"<>|#^[\]\p{Cc}]|[. ]$/u.test(part) && safeFileName(part) !== `${part}_`,
        ),
    asIssue(vaultFileMessages.mustBeFolder()),
  ),
);

const privateFolder = z.coerce.string().check(
  z.overwrite((name) =>
    name
      .normalize("NFC")
      .replaceAll("\\", "/")
      .replace(/^\.?\/+|\/\**$/g, "")
      .trim(),
  ),
  z.refine((name) => name !== "" && !/(?:^|\/)\.|\*|^[a-z]:\//i.test(name), asIssue(vaultFileMessages.mustBePath())),
);

/** Unknown names are let through, so that a setting from a later release does not stop this one. */
const schema = z.object({
  format: z._default(z.literal(FORMAT), FORMAT),
  folder: z._default(folder, DEFAULT_FOLDER),
  commitAfterSeconds: z._default(seconds, 30),
  linkedFromInYourNotes: z._default(z.boolean(), false),
  quietAfterSeconds: z._default(seconds, 180),
  conversationsInGit: z._default(z.boolean(), true),
  reviewEverything: z._default(z.boolean(), false),
  staleAfterDays: z._default(positive, 30),
  archiveAfterDays: z._default(positive, 90),
  syncEverySeconds: z._default(
    z
      .number()
      .check(
        z.refine(
          (every) => every === 0 || (every >= 1 && every <= 86_400),
          asIssue(vaultFileMessages.mustBeInterval()),
        ),
      ),
    60,
  ),
  privateFolders: z._default(
    z.pipe(
      z.transform((given) => (typeof given === "string" ? [given] : (given ?? []))),
      z.array(privateFolder, asIssue(vaultFileMessages.mustBeList())),
    ),
    [],
  ),
  digestAt: z._default(
    z.coerce.string().check(z.regex(/^(?:off|(?:[01]?\d|2[0-3]):[0-5]\d)$/, asIssue(vaultFileMessages.mustBeTime()))),
    "06:00",
  ),
  runner: z.optional(z.coerce.string().check(z.regex(DEVICE_ID, asIssue(vaultFileMessages.mustBeDevice())))),
});

export type Settings = z.infer<typeof schema>;

const dataIn = (text: string): unknown => parse(cleanText(text), { logLevel: "error" }) ?? {};

function dataIfAnyIn(text: string): unknown {
  try {
    return dataIn(text);
  } catch {
    return undefined;
  }
}

const newerFormat = (data: unknown) =>
  z.object({ format: z.number().check(z.gt(FORMAT)) }).safeParse(data).data?.format;

/** The format that these settings name, if this release does not know it. */
export const newerFormatIn = (text: string) => newerFormat(dataIfAnyIn(text));

const privacy = z.pick(schema, { privateFolders: true, conversationsInGit: true, reviewEverything: true });
export type PrivacySettings = z.infer<typeof privacy>;

/** The privacy settings, if they can be read, even when another setting is invalid. */
export function privacyIn(text: string): PrivacySettings | undefined {
  return privacy.safeParse(withMisspeltPrivacy(dataIfAnyIn(text))).data;
}

const fieldsOf = (data: unknown) => z.record(z.string(), z.unknown()).safeParse(data).data;

/** The setting names in the file, including unknown ones. */
export function settingNamesIn(text: string, which?: "with a value"): string[] {
  return Object.entries(fieldsOf(dataIfAnyIn(text)) ?? {}).flatMap(([name, value]) =>
    which && value === null ? [] : name,
  );
}

export const SETTING_NAMES = Object.keys(schema.shape);

/** Settings that a vault may still hold, for an earlier release on another device. They get no warning. */
export const RETIRED_SETTING_NAMES = ["searchedConversationsMB"];

/** Applies the values of misspelt privacy settings too, so that a typo does not expose what the user meant to hide. */
function withMisspeltPrivacy(data: unknown): unknown {
  const fields = fieldsOf(data);
  if (!fields) return data;
  for (const [name, value] of Object.entries(fields).filter(([each]) => !SETTING_NAMES.includes(each))) {
    const meant = closestSettingName(name, SETTING_NAMES);
    if (meant === "privateFolders" && typeof value !== "boolean") {
      fields[meant] = [fields[meant] ?? [], value ?? []].flat();
    }
    if (meant === "conversationsInGit" && value === false) fields[meant] = false;
    if (meant === "reviewEverything" && value === true) fields[meant] = true;
  }
  return fields;
}

export function parseSettings(text = ""): Settings {
  const refuse = (cause: DisplayText) =>
    new NotewellError("invalid", vaultFileMessages.badSettings({ path: SETTINGS_PATH, cause }));
  let data: unknown;
  try {
    data = dataIn(text);
  } catch (error) {
    throw refuse(vaultFileMessages.badYaml({ error: messageOf(error).split(":\n")[0]! }));
  }
  const newer = newerFormat(data);
  if (newer) throw refuse(vaultFileMessages.newerFormat({ format: newer }));
  const given = withMisspeltPrivacy(data);
  const settings = schema.safeParse(given);
  if (settings.success) return settings.data;
  const { path, problem } = firstIssue(schema, given);
  throw refuse(vaultFileMessages.badSetting({ setting: path.join(".") || vaultFileMessages.wholeFile(), problem }));
}
