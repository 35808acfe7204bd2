import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { projectName } from "../../core/conversations/project-name.js";
import { hermesStatements, markdownStatements, type Statement } from "../../core/import/statements.js";
import { LIMITS, MEGABYTE } from "../../core/limits.js";
import { dateIn } from "../../core/notes/dates.js";
import { Refusal } from "../../core/refusal.js";
import { safeFileName } from "../../core/vault/paths.js";
import { decode } from "../../disk/decode.js";
import { real } from "../learning/watched-folders.js";

interface MemoryFile {
  file: string;
  /** The memory note that it goes into. */
  note: string;
  date?: string | undefined;
  read: (text: string) => Statement[];
}

export interface ImportSource {
  name: string;
  memoryFiles: MemoryFile[];
  /** Hermes's, which also holds its counts. */
  skillsFolder?: string;
}

/** Tells by its files what kind of thing this is. */
export function sourceAt(place: string, env: NodeJS.ProcessEnv): ImportSource {
  const has = (...path: string[]) => existsSync(join(place, ...path));
  const present = (files: MemoryFile[]) => files.filter(({ file }) => existsSync(file));
  if (statSync(place).isFile()) return instructionsAt(place, env);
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
  if (has("CLAUDE.md")) return instructionsAt(join(place, "CLAUDE.md"), env);
  throw new Refusal("invalid", `${place} is not a Hermes home or an OpenClaw workspace, and holds no CLAUDE.md.`);
}

/** The one in the home folder is about the user, and any other about its project. */
function instructionsAt(file: string, env: NodeJS.ProcessEnv): ImportSource {
  if (!/\.(?:md|txt)$/i.test(file)) {
    throw new Refusal(
      "invalid",
      `${file} is not a Markdown file such as CLAUDE.md. For a transcript, use \`notewell learn\`.`,
    );
  }
  const parent = dirname(file);
  const folder = real(/^\.(?:claude|codex)$/.test(basename(parent)) ? dirname(parent) : parent);
  const isHome = [env.HOME, env.USERPROFILE].some((home) => home && real(home) === folder);
  const project = isHome ? "" : safeFileName(projectName(folder) ?? "");
  const read = (text: string) => (/^§\s*$/m.test(text) ? hermesStatements(text) : markdownStatements(text));
  return {
    name: basename(file).replace(/[^\p{L}\p{N}._ -]/gu, ""),
    memoryFiles: [{ file, note: project || "USER", read }],
  };
}

export function textOf(file: string): string {
  if (statSync(file).size > LIMITS.requestBytes) {
    throw new Refusal("too-large", `it is over the limit of ${LIMITS.requestBytes / MEGABYTE} MB for a memory file`);
  }
  const { text, damage } = decode(readFileSync(file));
  if (text === undefined || damage) throw new Refusal("invalid", damage?.split(";")[0] ?? "it is not text");
  return text;
}
