import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { projectName } from "../../../../core/conversations/project-name.js";
import { NotewellError } from "../../../../core/errors.js";
import { dateIn } from "../../../../core/notes/dates.js";
import type { FileAndReason } from "../../../../core/schemas.js";
import { safeFileName } from "../../../../core/vault/paths.js";
import type { Device } from "../../../../node/disk/device.js";
import { existingFile } from "../../../../node/disk/existing-file.js";
import type { VaultFolder } from "../../../../node/disk/vault-folder.js";
import { real } from "../../../learning/node/index.js";
import { isGitAddress } from "../../../library/node/index.js";
import { instructionStatements } from "../../import/claude-files.js";
import { hermesStatements, markdownStatements } from "../../import/statements.js";
import { importMessages } from "../../messages.js";
import type { ImportSource } from "../../platform.js";
import { claudeMemoriesIn, claudeMemoryAround, claudeMemoryAt, isClaudeMemory } from "./claude-memory.js";
import { hermesSkills } from "./import-skills.js";
import { isNamedAsMemory, withIncludes } from "./instruction-files.js";
import { type MemoryFile, memoryText } from "./memory-file.js";

interface FoundSource {
  name: string;
  memoryFiles: MemoryFile[];
  /** Hermes's folder of skills, which also holds their use counts. */
  skillsFolder?: string;
  skipped?: FileAndReason[];
}

export const isSkillSource = (vault: VaultFolder, given: string) =>
  isGitAddress(given) || /^SKILL\.md$/i.test(basename(given)) || existsSync(resolve(vault.root, given, "SKILL.md"));

export function openImport(vault: VaultFolder, device: Device, given: string): ImportSource | undefined {
  existingFile(vault, given);
  // Links are not resolved, since a link into a repository of dotfiles still counts as the home folder's file.
  const found = sourceAt(resolve(vault.root, given), device.env);
  if (!found) return undefined;
  const { name, memoryFiles, skillsFolder, skipped = [] } = found;
  return {
    name,
    skipped,
    memoryFiles: memoryFiles.map(({ isTopic, read, ...each }) => ({
      ...each,
      vaultPath: () => vault.pathOf(real(each.file)),
      statements: () => read(memoryText(each.file, isTopic)),
    })),
    ...(skillsFolder && { readSkills: (target) => hermesSkills(skillsFolder, target) }),
  };
}

/** Works out from its files which agent the file or folder belongs to. */
function sourceAt(place: string, env: NodeJS.ProcessEnv): FoundSource | undefined {
  const has = (...path: string[]) => existsSync(join(place, ...path));
  const present = (files: MemoryFile[]) => files.filter(({ file }) => existsSync(file));
  if (statSync(place).isFile()) return sourceOfFile(place, env);
  const claude = [place, join(place, "memory")].find(isClaudeMemory);
  if (claude && (claude === place || !(has("MEMORY.md") || has("CLAUDE.md")))) return claudeSource(claude);
  if (has("memories") || (has("skills") && (has("config.yaml") || has("skills", ".usage.json")))) {
    const memoryFiles = ["MEMORY", "USER"].map((note) => ({
      file: join(place, "memories", `${note}.md`),
      note,
      read: hermesStatements,
    }));
    return { name: "Hermes", memoryFiles: present(memoryFiles), skillsFolder: join(place, "skills") };
  }
  if (has("MEMORY.md") || has("USER.md") || (has("memory") && !has("CLAUDE.md"))) {
    const days = has("memory") ? readdirSync(join(place, "memory")).filter((name) => /\.md$/i.test(name)) : [];
    const memoryFiles = [
      ...["MEMORY", "USER"].map((note) => ({ file: join(place, `${note}.md`), note })),
      ...days
        .sort()
        .map((name) => ({ file: join(place, "memory", name), note: "OpenClaw journal", date: dateIn(name) })),
    ];
    return {
      name: "OpenClaw",
      memoryFiles: present(memoryFiles.map((each) => ({ ...each, read: markdownStatements }))),
    };
  }
  if (has("openclaw.json") && has("workspace")) return sourceAt(join(place, "workspace"), env);
  const names = [["CLAUDE.md"], [".claude", "CLAUDE.md"]].filter((path) => has(...path));
  const given = (names.length === 0 && has("AGENTS.md") ? [["AGENTS.md"]] : names).map((path) => join(place, ...path));
  const sources = [
    ...(given.length > 0 ? [instructionsAt(given, place, env)] : []),
    ...claudeMemoriesIn(place).map(claudeSource),
  ];
  if (!sources[0]) return undefined;
  const skills = has("skills") ? [{ path: join(place, "skills"), reason: importMessages.addSkills() }] : [];
  return {
    name: sources.at(-1)!.name,
    memoryFiles: sources.flatMap(({ memoryFiles }) => memoryFiles),
    skipped: [...sources.flatMap(({ skipped = [] }) => skipped), ...skills],
  };
}

const claudeSource = (folder: string): FoundSource => ({ name: "Claude Code", ...claudeMemoryAt(folder) });

function sourceOfFile(file: string, env: NodeJS.ProcessEnv): FoundSource {
  if (!/\.(?:mdc?|txt)$/i.test(file)) {
    throw new NotewellError("invalid", importMessages.notMarkdown({ file }));
  }
  const memory = claudeMemoryAround(file);
  if (memory) {
    const source = claudeSource(memory);
    // The index alone would be a list of links.
    if (file === join(memory, "MEMORY.md")) return source;
    return { name: source.name, memoryFiles: source.memoryFiles.filter((each) => each.file === file) };
  }
  if (!isNamedAsMemory(file)) {
    throw new NotewellError("invalid", importMessages.notMemory({ file }));
  }
  return instructionsAt([file], dirname(file), env);
}

/** Instructions in the home folder are about the user, and any others are about their project. */
function instructionsAt(given: string[], root: string, env: NodeJS.ProcessEnv): FoundSource {
  const parent = basename(root) === "rules" ? dirname(root) : root;
  const folder = real(/^\.(?:claude|codex|gemini|cursor|github)$/.test(basename(parent)) ? dirname(parent) : parent);
  const isHome = [env.HOME, env.USERPROFILE, env.CLAUDE_CONFIG_DIR].some((home) => home && real(home) === folder);
  const project = isHome ? "" : safeFileName(projectName(folder) ?? "");
  const read = (text: string) => (/^§\s*$/m.test(text) ? hermesStatements(text) : instructionStatements(text));
  const { files, skipped } = withIncludes(given, root, env.HOME ?? env.USERPROFILE ?? homedir());
  return {
    name: basename(given[0]!).replace(/[^\p{L}\p{N}._ -]/gu, ""),
    memoryFiles: files.map((file) => ({ file, note: project || "USER", project: project ? folder : undefined, read })),
    skipped,
  };
}
