import * as z from "zod";
import { exactText } from "../../core/changes/overlay.js";
import { NotewellError } from "../../core/errors.js";
import { type DisplayText, editText, english, type Message } from "../../core/i18n.js";
import { digestOf } from "../../core/skills/origin.js";
import { permissionsIn, type SkillPermission } from "../../core/skills/permissions.js";
import type { Skill } from "../../core/skills/skill-store.js";
import { excerpt } from "../../core/text/script.js";
import { wordForShell } from "../../core/text/shell.js";
import { fileNameOf, folderOf, isNotePath } from "../../core/vault/paths.js";
import { isPrivate } from "../../core/vault/private-folders.js";
import type { History } from "../../kernel/ports/history.js";
import type { State, StateFile } from "../../kernel/ports/state.js";
import { SeenSkills } from "../../kernel/seen-skills.js";
import type { VaultView } from "../../kernel/vault-view.js";
import { exportMessages } from "./messages.js";
import type { AgentsPlatform, SkillFiles } from "./platform.js";

export interface ApprovalDeps {
  state: State;
  history: Pick<History, "head">;
  platform: Pick<AgentsPlatform, "hermesRunsCommands" | "hasNoOtherSource" | "editsMadeHere">;
}

const MAX_NAMED = 3;

const record = z.object({
  accepted: z.array(z.string()).default([]),
  /** The commit up to which this clone's own commits have been searched. */
  lookedAt: z.string().optional(),
});

type Permission = SkillPermission & { hash: string };

const keyOf = (skill: string, { hash }: Permission) => `${skill} ${hash}`;

/** The hash is SHA-256, because another device must not be able to forge a script that was accepted. */
function hashedPermissionsIn(file: string, bytes: Uint8Array): Promise<Permission[]> {
  return Promise.all(
    permissionsIn(file, bytes).map(async (permission) => ({ ...permission, hash: await digestOf(permission.content) })),
  );
}

/**
 * The scripts, grants and inline commands that this device lets agents have: those that were written here, and those
 * that the user accepted. Each is identified by its skill and its content, so a change to it needs a new approval, and
 * a change to the skill's prose does not. A skill from another source is held whole until the user has seen it.
 */
export class SkillApprovals {
  private readonly record: StateFile<z.infer<typeof record>>;

  constructor(
    private readonly deps: ApprovalDeps,
    private readonly view: VaultView,
  ) {
    this.record = deps.state.open("accepted", record);
  }

  /** Why agents may not have the skill, with these files, yet. */
  async holdOn(skill: Skill, files?: SkillFiles): Promise<Message | undefined> {
    if (await this.seen().isUnseen(skill.path)) return exportMessages.unseen({ name: wordForShell(skill.name) });
    const unaccepted = await this.unaccepted(skill, files ?? (await this.filesOf(skill)));
    if (unaccepted.length === 0) return undefined;
    const labels = unaccepted.map(({ what }) => editText(what, (wording) => excerpt(wording, 60)));
    const distinct = [...new Map(labels.map((label) => [english(label), label])).values()];
    const list = distinct.slice(0, MAX_NAMED);
    const permissions = distinct.length > MAX_NAMED ? exportMessages.andMore({ list }) : list;
    return exportMessages.needsApproval({ permissions, name: wordForShell(skill.name) });
  }

  /** `shown` identifies the source's version that the user looked at. */
  async accept(skill: Skill, shown?: string): Promise<DisplayText[]> {
    const [seen, files] = [this.seen(), await this.filesOf(skill)];
    const [id, isUnseen] = [await seen.idOf(skill.path), await seen.isUnseen(skill.path)];
    if (shown !== undefined && shown !== id) {
      throw new NotewellError("conflict", exportMessages.changedSinceShown({ name: skill.name }));
    }
    const unaccepted = await this.unaccepted(skill, files);
    this.add(skill.name, unaccepted);
    if (id) seen.markSeen(id);
    return [...(isUnseen ? [exportMessages.fromSource()] : []), ...unaccepted.map(({ what }) => what)];
  }

  /** The skill's files as an agent may see them: private files are left out, and private links are masked. */
  async filesOf(skill: Skill): Promise<SkillFiles> {
    const { view } = this;
    const overlay = view.overlay();
    const files: SkillFiles = new Map();
    for (const file of [fileNameOf(skill.path), ...(await view.skills().filesOf(skill))]) {
      const path = `${folderOf(skill.path)}/${file}`;
      const bytes = isPrivate(view.settings, path) ? undefined : await overlay.bytes(path);
      const text = bytes && isNotePath(path) ? exactText(bytes) : undefined;
      const shown = text && view.policy.shown(path, text);
      if (bytes) files.set(file, shown && shown !== text ? new TextEncoder().encode(shown) : bytes);
    }
    return files;
  }

  private seen(): SeenSkills {
    return new SeenSkills(this.deps.state, this.view.overlay());
  }

  private async unaccepted({ name }: Skill, files: SkillFiles): Promise<Permission[]> {
    const { platform } = this.deps;
    const found = (await Promise.all([...files].map(([file, bytes]) => hashedPermissionsIn(file, bytes)))).flat();
    const certain = found.filter(({ endsSpan }) => !endsSpan);
    const all = certain.length < found.length && platform.hermesRunsCommands() ? found : certain;
    const left = () => all.filter((permission) => !this.record.read().accepted.includes(keyOf(name, permission)));
    if (left().length === 0) return [];
    if (await platform.hasNoOtherSource()) this.add(name, left());
    else await this.acceptOwn();
    return left();
  }

  /** Accepts what each of this clone's own commits added. What a commit only moved or renamed does not count. */
  private async acceptOwn(): Promise<void> {
    const { history, platform } = this.deps;
    const { skills, archivedSkills } = this.view.layout;
    const head = await history.head();
    if (!head || head === this.record.read().lookedAt) return;
    const permissionsAt = async (path: string, bytes: Uint8Array | undefined) =>
      bytes ? hashedPermissionsIn(/(?:scripts\/.*|[^/]*)$/.exec(path)![0], bytes) : [];
    for await (const edits of platform.editsMadeHere([skills, archivedSkills])) {
      const old = await Promise.all(edits.map(({ path, before }) => permissionsAt(path, before)));
      const oldHashes = new Set(old.flat().map(({ hash }) => hash));
      for (const { path, after } of edits) {
        const added = (await permissionsAt(path, after)).filter(({ hash }) => !oldHashes.has(hash));
        // Any folder above the file may be its skill, since collections nest skills in categories.
        const folders = folderOf(path).slice(skills.length + 1);
        for (const name of folders.split("/")) this.add(name.normalize("NFC"), added);
      }
    }
    this.record.update((saved) => (saved.lookedAt = head));
  }

  private add(skill: string, permissions: Permission[]): void {
    const keys = permissions
      .map((each) => keyOf(skill, each))
      .filter((key) => !this.record.read().accepted.includes(key));
    if (keys.length > 0) this.record.update(({ accepted }) => accepted.push(...keys));
  }
}
