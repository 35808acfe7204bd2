import { NotewellError } from "../../../core/errors.js";
import { toolsOf } from "../../../core/skills/skill.js";
import { isShareable, noteSubject, SHAREABLE, skillMarks, skillSubject } from "../../../core/skills/trust-marks.js";
import { isNotePath, toVaultPath } from "../../../core/vault/paths.js";
import { quoted } from "../session.js";
import { readerOf } from "./grants.js";
import { setupMessages as messages } from "./messages.js";
import type { ToolsHost } from "./platform.js";
import { openCatalogue } from "./servers.js";

export type Trusted = { skill: string; tools: string[] } | { note: string };

/** Lets a skill reach outside from this device as it is now, or lets such runs read a shareable note. */
export async function trust(host: ToolsHost, name: string): Promise<Trusted> {
  const reader = readerOf(host);
  const save = (subject: string, marks: string[]) =>
    openCatalogue(host).settings.update(({ trusted }) => (trusted[subject] = marks));
  if (!isNotePath(name)) {
    const skill = await reader.skills().named(name);
    save(skillSubject(skill.name), await skillMarks(skill));
    return { skill: skill.name, tools: toolsOf(skill) };
  }
  const note = toVaultPath(name);
  if (!isShareable((await reader.overlay().readable(note)) ?? "")) {
    throw new NotewellError("invalid", messages.notShareable({ path: quoted(note) }));
  }
  save(noteSubject(note), [SHAREABLE]);
  return { note };
}
