import { execFile } from "node:child_process";
import { NotewellError } from "../../../core/errors.js";
import { type Fields, fieldsOf, parsedOr } from "../../../core/json-fields.js";
import { ownCommand } from "../../../node/installation.js";
import type { Cli } from "../../cli.js";

/** Runs another of Notewell's commands. Webhooks and chats have no route, and belong to features that we may not import. */
export function askOwnCommand({ device, vault }: Cli, words: string[]): Promise<Fields> {
  const [program, ...start] = ownCommand(device.env);
  const args = [...start, ...words, "--vault", vault.root, "--json"];
  return new Promise((resolve, reject) => {
    execFile(program, args, { env: device.env, windowsHide: true, maxBuffer: Infinity }, (error, stdout, stderr) => {
      if (error) reject(new NotewellError("conflict", stderr.trim() || error.message));
      else resolve(fieldsOf(parsedOr(stdout, {})));
    });
  });
}
