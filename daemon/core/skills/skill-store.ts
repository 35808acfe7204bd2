import type { Overlay } from "../changes/overlay.js";
import { NotewellError } from "../errors.js";
import { keepingLastReading } from "../notes/last-reading.js";
import { excerpt } from "../text/script.js";
import type { Layout } from "../vault/layout.js";
import { folderOf, foldersAbove, isWithin, type VaultPath } from "../vault/paths.js";
import { skillFileMessages } from "./messages.js";
import { withField } from "./metadata.js";
import { isOriginFile } from "./origin.js";
import { FIELDS, readSkillFile, type SkillFile } from "./skill.js";

type SkillState = "active" | "stale" | "archived";

export interface Skill extends SkillFile {
  /** Its folder's name, which is what agents know it by. */
  name: string;
  path: VaultPath;
  text: string;
  state: SkillState;
}

const skillFileIn = keepingLastReading(readSkillFile);

/** The paths of the skill's SKILL.md when it is active and when it is archived. */
function placesOf({ skills, archivedSkills }: Layout, { path }: Skill): [inUse: VaultPath, archived: VaultPath] {
  const inside = path.slice((isWithin(path, skills) ? skills : archivedSkills).length);
  return [skills + inside, archivedSkills + inside];
}

/** The skills in `Skills/` and in the archive, as one change sees them. */
export class SkillStore {
  constructor(
    private readonly overlay: Overlay,
    private readonly layout: Layout,
  ) {}

  async all(): Promise<Skill[]> {
    const skills: Skill[] = [];
    for (const path of await this.paths()) skills.push(await this.read(path));
    return skills;
  }

  /** Finds a skill by name, in any letter case. An active skill is preferred to an archived one. */
  async find(name: string): Promise<Skill | undefined> {
    const wanted = name.trim().normalize("NFC").toLowerCase();
    const path = (await this.paths()).find((each) => this.layout.skillOf(each)!.toLowerCase() === wanted);
    return path === undefined ? undefined : this.read(path);
  }

  async named(name: string): Promise<Skill> {
    const skill = await this.find(name);
    if (skill) return skill;
    throw new NotewellError("not-found", skillFileMessages.notFound({ name: excerpt(name, 64) }));
  }

  /** The other files in the skill's folder, relative to that folder. The record of its source is not one of them. */
  async filesOf({ path }: Skill): Promise<string[]> {
    const files = await this.overlay.filesIn(folderOf(path));
    const names = files.filter((file) => file !== path).map((file) => file.slice(folderOf(path).length + 1));
    return names.filter((name) => !isOriginFile(name));
  }

  /** Archiving moves the whole folder, so that no agent loads it. Nothing is ever deleted. */
  async setState(skill: Skill, state: SkillState): Promise<void> {
    const target = placesOf(this.layout, skill)[state === "archived" ? 1 : 0];
    if (target !== skill.path) {
      const holder = this.layout.skillHolding(target, await this.paths());
      if (holder || (await this.overlay.filesIn(folderOf(target))).length > 0) {
        throw new NotewellError("conflict", skillFileMessages.folderTaken({ folder: folderOf(holder ?? target) }));
      }
      for (const file of await this.overlay.filesIn(folderOf(skill.path))) {
        await this.overlay.move(file, folderOf(target) + file.slice(folderOf(skill.path).length));
      }
    }
    if (state === "stale" || (state === "active" && skill.metadata.get(FIELDS.state) === "stale")) {
      await this.setField({ ...skill, path: target }, FIELDS.state, state === "stale" ? state : undefined);
    }
  }

  async setField({ path }: Skill, name: string, value: string | undefined): Promise<void> {
    await this.overlay.write(path, withField((await this.overlay.text(path))!, name, value));
  }

  private async paths(): Promise<VaultPath[]> {
    const { skills, archivedSkills } = this.layout;
    const notes = [...(await this.overlay.notesIn(skills)), ...(await this.overlay.notesIn(archivedSkills))];
    const named = notes.filter((path) => this.layout.skillOf(path));
    // Each path is compared only with those above it, since comparing all with all is slow for many skills.
    const byFolder = new Map(named.toReversed().map((path) => [folderOf(path), path]));
    const above = (path: VaultPath) => foldersAbove(path).flatMap((folder) => byFolder.get(folder) ?? []);
    return named.filter((path) => this.layout.skillHolding(path, above(path)) === path);
  }

  private async read(path: VaultPath): Promise<Skill> {
    const text = await this.overlay.readable(path);
    const file = skillFileIn(text ?? "", path);
    const isStale = file.metadata.get(FIELDS.state) === "stale";
    const state = isWithin(path, this.layout.archive) ? "archived" : isStale ? "stale" : "active";
    return { ...file, name: this.layout.skillOf(path)!, path, text: text ?? "", state };
  }
}
