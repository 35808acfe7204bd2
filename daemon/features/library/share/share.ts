import { exactText } from "../../../core/changes/overlay.js";
import { NotewellError } from "../../../core/errors.js";
import { type DisplayText, withoutFullStop } from "../../../core/i18n.js";
import { conflictVariants } from "../../../core/merge/markers.js";
import { surelyContainsSecret } from "../../../core/safety/secrets.js";
import { formatFindings } from "../../../core/skills/lint.js";
import type { Skill } from "../../../core/skills/skill-store.js";
import { linesOf } from "../../../core/text/lines.js";
import { excerpt } from "../../../core/text/script.js";
import { isConflictCopy } from "../../../core/vault/conflict-copy.js";
import { foldedPath, folderOf, noteNameOf } from "../../../core/vault/paths.js";
import { isPrivate } from "../../../core/vault/private-folders.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { Input, RawOutput } from "../../api.js";
import type { LibraryDeps } from "../deps.js";
import { shareMessages } from "../messages.js";
import { type Origin, readOrigin, textsOf } from "../origin.js";
import type { SkillFiles } from "../platform.js";
import { CHANGES_FILE, changeList } from "./change-list.js";
import { MAX_DESCRIPTION, withSharedProperties } from "./shared-properties.js";
import { type Personal, sharedText } from "./shared-text.js";

const encode = (text: string) => new TextEncoder().encode(text);

/** Writes a skill to a folder for other people: valid, with a list of its changes, and with nothing personal. */
export async function shareSkill(
  deps: LibraryDeps,
  view: VaultView,
  { name: wanted, to, withPitfalls = false }: Input<"skill/share">,
): Promise<RawOutput<"skill/share">> {
  // The list of changes comes from history, so the latest edits must be in it.
  await deps.writes.flush("commit");
  const [overlay, skill] = [view.overlay(), await view.skills().named(wanted)];
  if (isPrivate(view.settings, skill.path)) {
    throw new NotewellError("forbidden", shareMessages.isPrivate({ name: skill.name }));
  }
  const name = skill.name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "");
  const origin = await readOrigin(overlay, skill).catch(() => undefined);
  const personal = await personalTo(deps, view, skill, origin, withPitfalls);
  const notices: DisplayText[] = [];
  const shown = (path: string, text: string) => {
    if (conflictVariants(text)) throw new NotewellError("conflict", shareMessages.inConflict({ path }));
    const shared = sharedText(text, personal);
    notices.push(...shared.quotes.map((quote) => shareMessages.quoteLeftOut({ text: excerpt(quote, 80) })));
    return view.policy.mask(shared.text, path);
  };

  const text = withSharedProperties(shown(skill.path, skill.text), name);
  const [fault] = formatFindings(name, text);
  if (fault) {
    throw new NotewellError("invalid", shareMessages.invalid({ name, problem: withoutFullStop(fault.message) }));
  }
  if ([...skill.description].length > MAX_DESCRIPTION) {
    notices.push(shareMessages.descriptionCut({ max: MAX_DESCRIPTION }));
  }
  const files: SkillFiles = new Map([["SKILL.md", { bytes: encode(text), isExecutable: false }]]);
  const pathOf = (file: string) => `${folderOf(skill.path)}/${file}`;
  const others = (await view.skills().filesOf(skill)).filter((file) => !isConflictCopy(file));
  const kept = await view.exposure.keptFromRemote(others.map(pathOf));
  for (const file of others) {
    const [path, bytes] = [pathOf(file), await overlay.bytes(pathOf(file))];
    if (!bytes || isPrivate(view.settings, path) || kept.has(path)) {
      notices.push(shareMessages.fileLeftOut({ file }));
      continue;
    }
    const note = /\.md$/i.test(file) ? await overlay.readable(path) : undefined;
    files.set(file, { bytes: note ? encode(shown(path, note)) : bytes, isExecutable: deps.files.isExecutable(path) });
  }
  for (const [file, { bytes }] of files) {
    const own = linesOf(exactText(bytes) ?? "").filter((line) => !personal.published.has(line));
    if (surelyContainsSecret(own.join("\n"))) {
      throw new NotewellError("invalid", shareMessages.holdsSecret({ path: pathOf(file) }));
    }
  }

  const shared = (earlier: string) => sharedText(earlier, personal).text;
  const changes = await changeList(deps.history, skill, origin, { text, files: [...files.keys()], shared });
  // A skill that came from a team has its list already, and that stays below ours.
  const listName = [...files.keys()].find((file) => foldedPath(file) === foldedPath(CHANGES_FILE)) ?? CHANGES_FILE;
  const theirs = files.get(listName)?.bytes;
  files.set(listName, { bytes: encode(changes + (theirs ? `\n${exactText(theirs) ?? ""}` : "")), isExecutable: false });
  return { name, folder: deps.platform.writeFolder(to, name, files), files: [...files.keys()], notices };
}

async function personalTo(
  { skills }: LibraryDeps,
  view: VaultView,
  { name }: Skill,
  origin: Origin | undefined,
  withPitfalls: boolean,
): Promise<Personal> {
  const conversations = await view.overlay().notesIn(view.layout.conversations);
  const names = new Set(conversations.map((path) => foldedPath(noteNameOf(path))));
  return {
    published: new Set(origin ? [...textsOf(origin).values()].flatMap((text) => linesOf(text)) : []),
    comments: ((await skills.uses()).get(name) ?? []).flatMap(({ comment }) => comment ?? []),
    // A conversation's name starts with its date, so one that has been deleted is still known.
    isConversation: (target) =>
      !/^[a-z]+:/i.test(target) &&
      (names.has(foldedPath(noteNameOf(target))) || /^\d{4}-\d\d-\d\d \S/.test(noteNameOf(target))),
    withPitfalls,
  };
}
