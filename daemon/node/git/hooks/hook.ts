import { accessSync, constants } from "node:fs";
import { join, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { editText, type Message } from "../../../core/i18n.js";
import { redact } from "../../../core/safety/secrets.js";
import { excerpt } from "../../../core/text/script.js";
import { withSlashes } from "../../disk/files.js";
import { gitMessages, hookMessages } from "../../../portable/git/messages.js";
import type { Repository } from "../repository.js";
import { runAsUser } from "../run-as-user.js";
import { dependenciesOf } from "./dependencies.js";

export type HookName = "pre-commit" | "pre-push";

export interface Hook {
  name: HookName;
  file: string;
  /** The work tree's files that the hook may run, from the repository's top. Empty if a sync cannot change what it does. */
  dependencies: string[];
}

/** A check of the whole vault can be slow and quiet, but one that hangs must not hold the write queue for ever. */
const SILENCE_MS = { atFirst: 120_000, later: 120_000 };

/** The user's own hook, if git would run one. */
export async function findHook(repository: Repository, name: HookName): Promise<Hook | undefined> {
  const { git, top, commonFolder } = repository;
  const listed = await git.text(["config", "-z", "--type=path", "--get-all", "core.hooksPath"]);
  // Skip the last value, which is our own setting that turns hooks off.
  const folder = listed.split("\0").slice(0, -2).at(-1) ?? join(commonFolder, "hooks");
  const file = resolve(top, folder, name);
  try {
    accessSync(file, constants.X_OK);
  } catch {
    return undefined;
  }
  return { name, file, dependencies: await dependenciesOf(repository, file) };
}

interface HookRun {
  workTree: string;
  gitFolder: string;
  args?: string[];
  input?: string;
  signal?: AbortSignal;
}

/** Returns the hook's refusal, or undefined if it passes. */
export async function runHook(
  repository: Repository,
  { name, file }: Hook,
  { workTree, gitFolder, args = [], input = "", signal }: HookRun,
): Promise<Message | undefined> {
  // An alias runs in git's own shell, as hooks do on Windows too. `git hook run` needs git 2.36.
  const { exitCode, stdout, stderr } = await runAsUser(
    ["-c", 'alias.notewell-hook=!"$NOTEWELL_HOOK"', "notewell-hook", ...args],
    {
      cwd: workTree,
      env: repository.git.env,
      pinned: { NOTEWELL_HOOK: withSlashes(file), GIT_DIR: gitFolder, GIT_WORK_TREE: workTree, GIT_EDITOR: ":" },
      input,
      signal,
      silenceMs: SILENCE_MS,
    },
  );
  if (exitCode === 0) return undefined;
  // The output is redacted, because a secret scanner may print the key that it found.
  const output = editText(stderr, (text) =>
    excerpt(redact(stripVTControlCharacters(`${stdout}\n${text}`)), 300).replace(/\.$/, ""),
  );
  return hookMessages.refused({ name, output: output || gitMessages.exitCode({ exitCode }) });
}
