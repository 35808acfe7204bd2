import * as z from "zod";
import type { Overlay } from "../core/changes/overlay.js";
import { digestOf, originPathOf } from "../core/skills/origin.js";
import { cleanText } from "../core/text/lines.js";
import type { Layout } from "../core/vault/layout.js";
import { foldersAbove, type VaultPath } from "../core/vault/paths.js";
import type { State, StateFile } from "./ports/state.js";

const record = z.object({ seen: z.array(z.string()).default([]) });

/**
 * The versions of skills from other sources that the user has seen on this device. Agents get no word of any other
 * version. The user's own edits to such a skill need no new look.
 */
export class SeenSkills {
  private readonly record: StateFile<z.infer<typeof record>>;

  constructor(
    state: State,
    private readonly overlay: Overlay,
  ) {
    this.record = state.open("seen-skills", record);
  }

  /** Identifies what the skill's source last brought. A skill with no source has no such id. */
  async idOf(skillFile: VaultPath): Promise<string | undefined> {
    const path = originPathOf(skillFile);
    return (await this.overlay.bytes(path)) && digestOf(cleanText((await this.overlay.readable(path)) ?? ""));
  }

  async isUnseen(skillFile: VaultPath): Promise<boolean> {
    const id = await this.idOf(skillFile);
    return id !== undefined && !this.record.read().seen.includes(id);
  }

  async onlySeen<Each extends { path: VaultPath }>(skills: Each[]): Promise<Each[]> {
    const isUnseen = await Promise.all(skills.map(({ path }) => this.isUnseen(path)));
    return skills.filter((_, at) => !isUnseen[at]);
  }

  /** Whether a note holds a source's words that are not for agents yet: a file of an unseen skill, or a clash in review. */
  async hides(layout: Layout, path: VaultPath): Promise<boolean> {
    if (layout.kindOf(path) === "review") return /"kind":"clash"/.test((await this.overlay.readable(path)) ?? "");
    for (const skillFile of foldersAbove(path).map((folder) => `${folder}/SKILL.md`)) {
      if (layout.skillOf(skillFile) && (await this.isUnseen(skillFile))) return true;
    }
    return false;
  }

  markSeen(id: string): void {
    if (!this.record.read().seen.includes(id)) this.record.update(({ seen }) => seen.push(id));
  }
}
