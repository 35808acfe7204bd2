import * as z from "zod";
import type { Planning } from "../../core/changes/plan.js";
import { NotewellError } from "../../core/errors.js";
import { SkillStore } from "../../core/skills/skill-store.js";
import { Layout } from "../../core/vault/layout.js";
import { defineChange } from "../../kernel/writes/change-type.js";
import { vaultMessages } from "./messages.js";

const TEMPLATE_FOLDER = "Notewell/";
/** `notewell guardian setup` installs these, once for each repository. */
const GUARDIAN_FOLDER = "Guardian/";

/** These files are not in the template, because npm drops or renames such files when it packs. */
const IGNORE_OBSIDIAN = `# Obsidian's settings can hold other plugins' keys. To carry them in git, remove this line and commit them once.
.obsidian/

`;
const IGNORE_JUNK = `# Window layout, trash and system litter
**/.*/workspace*.json
.trash/
.DS_Store
Thumbs.db
`;
const IGNORE_TRANSCRIPTS = `# Raw transcripts can hold secrets. Notewell commits them as redacted notes, and other git clients should not.
${["json", "jsonl", "zip", "zst", "db", "db-*", "sqlite", "sqlite-*"].map((ending) => `*.${ending}\n`).join("")}`;
const GITATTRIBUTES = "# Keep every note byte for byte, whatever system it was written on.\n* -text\n";

const setupInput = z.object({
  samples: z.boolean(),
  starterSkills: z.boolean().default(true),
  isNewRepository: z.boolean(),
  tracksObsidian: z.boolean(),
});
export type SetupInput = z.infer<typeof setupInput>;

/** The files of `vault-template/`, by their paths in it. */
export type ReadTemplate = () => Map<string, Uint8Array>;

export const setupChange = (readTemplate: ReadTemplate) =>
  defineChange({
    action: "setup",
    input: setupInput,
    plan: (context, input) => planSetup(context, input, readTemplate()),
    describe: () => vaultMessages.settingUp(),
    keepWhenBlocked: () => true,
    mayWriteIgnored: true,
    mayWriteHeldBack: true,
  });

/** Adds a starter skill that the user asks for by name: one that is newer than the vault, or that they once deleted. */
export const starterChange = (readTemplate: ReadTemplate) =>
  defineChange({
    action: "add-starter",
    input: z.object({ name: z.string() }),
    plan: (context, { name }) => planStarter(context, name, readTemplate()),
    describe: () => vaultMessages.settingUp(),
  });

async function planStarter({ overlay, layout }: Planning, name: string, template: Map<string, Uint8Array>) {
  const starters = `${TEMPLATE_FOLDER}Skills/`;
  const files = [...template].filter(([path]) => path.startsWith(`${starters}${name}/`));
  if (files.length === 0) {
    const known = [...template.keys()].flatMap((path) => new Layout(TEMPLATE_FOLDER.slice(0, -1)).skillOf(path) ?? []);
    throw new NotewellError("not-found", vaultMessages.noSuchStarter({ name, known: known.sort() }));
  }
  // The user's own version stays as it is, wherever they keep it.
  if (!(await new SkillStore(overlay, layout).find(name))) {
    for (const [path, content] of files) {
      const target = `${layout.skills}/${path.slice(starters.length)}`;
      if (!(await overlay.bytes(target))) await overlay.write(target, content);
    }
  }
  return { summary: `Add the starter skill ${name}`, message: vaultMessages.hasStarter({ name }) };
}

/** Adds Notewell's own files. A file that is already there is never touched. */
async function planSetup({ overlay, layout }: Planning, options: SetupInput, template: Map<string, Uint8Array>) {
  const files = new Map<string, string | Uint8Array>([
    [".gitignore", (options.tracksObsidian ? "" : IGNORE_OBSIDIAN) + IGNORE_JUNK],
  ]);
  files.set(`${layout.inbox}/.gitignore`, IGNORE_TRANSCRIPTS);
  // In an older repository, new line-end rules would make untouched files look edited.
  if (options.isNewRepository) files.set(".gitattributes", GITATTRIBUTES);
  for (const [path, content] of template) {
    if (path.startsWith(GUARDIAN_FOLDER)) continue;
    const isOwn = path.startsWith(TEMPLATE_FOLDER);
    if (path.startsWith(`${TEMPLATE_FOLDER}Skills/`) && !options.starterSkills) continue;
    if (isOwn || path.startsWith(".notewell/") || options.samples) {
      files.set(isOwn ? `${layout.folder}/${path.slice(TEMPLATE_FOLDER.length)}` : path, content);
    }
  }
  for (const [path, content] of files) {
    const isTaken = await overlay.bytes(path).then(Boolean, () => true);
    if (!isTaken) await overlay.write(path, content);
  }
  return { summary: "Set up Notewell", message: vaultMessages.setUp({ folder: layout.folder }) };
}
