import * as z from "zod";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { exactText } from "../../../../core/changes/overlay.js";
import { detailOf, NotewellError } from "../../../../core/errors.js";
import { withoutFullStop } from "../../../../core/i18n.js";
import { LIMITS, MEGABYTE } from "../../../../core/limits.js";
import { containsSecret } from "../../../../core/safety/secrets.js";
import { unscheduled, withField } from "../../../../core/skills/metadata.js";
import { isOriginFile } from "../../../../core/skills/origin.js";
import type { Skill } from "../../../../core/skills/skill-store.js";
import { FIELDS, readSkillFile } from "../../../../core/skills/skill.js";
import { shortHash } from "../../../../core/text/hash.js";
import type { Layout } from "../../../../core/vault/layout.js";
import { readIfThere, readJsonIfValid, withSlashes } from "../../../../node/disk/files.js";
import { importMessages } from "../../messages.js";
import type { ImportedSkills } from "../../platform.js";

const usage = z.record(
  z.string(),
  z
    .object({
      use_count: z.int().catch(0),
      last_used_at: z.string().nullish().catch(null),
      pinned: z.boolean().catch(false),
    })
    .nullable()
    .catch(null),
);
/** The count is capped, because each use becomes a line in the log of uses. */
const MAX_USES = 500;
const UNWANTED = /^(?:\.(?!archive$)|__pycache__$|node_modules$)/;

/** Reads the user's own skills in a Hermes home, with their use counts. Skills that came with Hermes are left out. */
export function hermesSkills(
  folder: string,
  { skills, layout, now }: { skills: Skill[]; layout: Layout; now: Date },
): ImportedSkills {
  const found: ImportedSkills = { folder, skills: [], skipped: [] };
  const counts = readJsonIfValid(join(folder, ".usage.json"), usage) ?? {};
  const bundled = new Set(
    readIfThere(join(folder, ".bundled_manifest"))
      ?.toString()
      .match(/^[^:\s]+/gm),
  );
  const known = new Map(skills.map((skill) => [skill.name.toLowerCase(), skill.version]));
  for (const place of skillFolders(folder)) {
    const name = basename(place).normalize("NFC");
    try {
      const files = filesIn(place);
      const text = exactText(files.get("SKILL.md")!);
      if (text === undefined) throw new NotewellError("invalid", importMessages.skillNotUtf8());
      const { version, properties } = readSkillFile(text);
      if (
        bundled.has(name) ||
        bundled.has(String(properties.get("name"))) ||
        known.get(name.toLowerCase()) === version
      ) {
        continue;
      }
      if (known.has(name.toLowerCase())) throw new NotewellError("conflict", importMessages.skillNameTaken());
      const withSecret = [...files].find(([, bytes]) => containsSecret(exactText(bytes) ?? ""));
      if (withSecret) throw new NotewellError("invalid", importMessages.holdsSecret({ file: withSecret[0] }));
      const { use_count: uses = 0, last_used_at: last, pinned } = counts[name] ?? {};
      files.set("SKILL.md", Buffer.from(unscheduled(pinned ? withField(text, FIELDS.pinned, "true") : text)));
      const target = relative(folder, place).startsWith(".archive") ? layout.archivedSkills : layout.skills;
      const at = new Date(Date.parse(last ?? "") || now).toISOString();
      found.skills.push({
        ...{ name, path: withSlashes(relative(folder, place)), skillFile: `${target}/${name}/SKILL.md` },
        files: [...files]
          .filter(([path]) => !isOriginFile(path))
          .map(([path, bytes]) => ({
            path: `${target}/${name}/${path.normalize("NFC")}`,
            content: bytes.toString("base64"),
            isExecutable: Boolean(statSync(join(place, path)).mode & 0o100) && process.platform !== "win32",
          })),
        uses: Array.from({ length: Math.min(uses, MAX_USES) }, (_, use) => ({
          ...{ type: "use" as const, at, skill: name, version },
          id: shortHash("imported", name, use),
        })),
      });
      known.set(name.toLowerCase(), version);
      const hidden = readdirSync(place, { recursive: true, encoding: "utf8" }).filter((path) =>
        /^(?:[^.][^\\/]*[\\/])*\.[^\\/]+$/.test(path),
      );
      for (const path of hidden) {
        found.skipped.push({ path: join(place, path), reason: importMessages.hiddenFile() });
      }
    } catch (error) {
      found.skipped.push({ path: place, reason: withoutFullStop(detailOf(error)) });
    }
  }
  return found;
}

function entriesOf(folder: string) {
  return existsSync(folder)
    ? readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !UNWANTED.test(name))
    : [];
}

/** Archived skills come last, so that an active skill with the same name wins. */
function skillFolders(folder: string): string[] {
  if (existsSync(join(folder, "SKILL.md"))) return [folder];
  const inner = entriesOf(folder).filter((entry) => entry.isDirectory());
  return inner
    .sort((a, b) => Number(a.name === ".archive") - Number(b.name === ".archive"))
    .flatMap(({ name }) => skillFolders(join(folder, name)));
}

function filesIn(top: string): Map<string, Buffer> {
  const below = (folder: string): string[] =>
    entriesOf(folder).flatMap((entry) => {
      if (entry.isSymbolicLink()) throw new NotewellError("invalid", importMessages.symbolicLink({ file: entry.name }));
      return entry.isDirectory() ? below(join(folder, entry.name)) : entry.isFile() ? join(folder, entry.name) : [];
    });
  const files = below(top);
  if (files.reduce((sum, file) => sum + statSync(file).size, 0) > LIMITS.noteBytes) {
    throw new NotewellError("too-large", importMessages.skillTooLarge({ limit: LIMITS.noteBytes / MEGABYTE }));
  }
  return new Map(files.map((file) => [withSlashes(relative(top, file)), readFileSync(file)]));
}
