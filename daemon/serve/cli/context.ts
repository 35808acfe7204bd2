import { readFileSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { NotewellError } from "../../core/errors.js";
import { type DisplayText, type Language, renderAll, type Rendered } from "../../core/i18n.js";
import { LIMITS } from "../../core/limits.js";
import { causeOf } from "../../core/system-errors.js";
import { decodeOrThrow } from "../../core/text/encodings.js";
import { isPdfPath } from "../../core/vault/paths.js";
import { type OperationName, OPERATIONS, type Output } from "../../features/api.js";
import type { Cli } from "../../features/cli.js";
import type { OperationSchema } from "../../kernel/feature.js";
import { terminalLanguage } from "../../node/cli/language.js";
import { terminalMessages } from "../../node/cli/messages.js";
import { ProgressLine } from "../../node/cli/terminal.js";
import { UsageError } from "../../node/cli/usage-error.js";
import { readDaemonCard } from "../../node/disk/daemon-card.js";
import { Device } from "../../node/disk/device.js";
import type { VaultFolder } from "../../node/disk/vault-folder.js";
import { bytesWithin } from "../bytes-within.js";
import { call, checkInput, tooLarge } from "../../engine/call.js";
import { findVault } from "../daemon-access.js";
import { askDaemon } from "../http/client.js";
import { requestMessages } from "../../engine/messages.js";
import { cliMessages, usageMessages } from "./messages.js";

export interface CommonOptions {
  vault?: string;
  json?: boolean;
}

/** Finds the vault, calls operations and prints replies for every command. `Cli` documents the methods. */
export class Context implements Cli {
  readonly device = new Device(process.env);

  constructor(readonly options: CommonOptions) {}

  /** Programs read `--json`, so it is the same in every locale. */
  get language(): Language {
    return this.options.json ? "en" : terminalLanguage();
  }

  get vault(): VaultFolder {
    return findVault(this.options.vault, this.device);
  }

  async ask<Name extends OperationName>(name: Name, given: unknown): Promise<Output<Name>> {
    let input;
    try {
      input = checkInput(name, given);
    } catch (error) {
      throw error instanceof NotewellError
        ? new UsageError(usageMessages.wrongInput({ problem: error.detail, command: name.replace("/", " ") }))
        : error;
    }
    if (Buffer.byteLength(JSON.stringify(input)) > LIMITS.requestBytes) throw tooLarge();
    const { vault } = this;
    const card = readDaemonCard(vault);
    const { isSlow }: OperationSchema = OPERATIONS[name];
    const answer = card && (await askDaemon(card, name, input, { language: this.language, isSlow }));
    if (answer) return answer as Output<Name>;
    // The engine is imported only here, so that a command starts quickly when a daemon answers it.
    const { withoutDaemon } = await import("../one-command.js");
    const line = new ProgressLine();
    return withoutDaemon(
      vault,
      this.device,
      (progress) => line.show(progress),
      async (operations) => renderAll(await call(operations, name, input), this.language),
    );
  }

  async show<Name extends OperationName>(
    name: Name,
    given: unknown,
    format: (reply: Output<Name>) => string,
  ): Promise<void> {
    this.write(await this.ask(name, given), format);
  }

  print<T>(result: T, format: (result: Rendered<T>) => string): void {
    this.write(renderAll(result, this.language), format);
  }

  private write<T>(result: T, format: (result: T) => string): void {
    process.stdout.write(`${this.options.json ? JSON.stringify(result) : format(result)}\n`);
  }

  /** Turns a path from the working folder into a path in the vault, if the file is in the vault. */
  private inVault(given: string): string | undefined {
    try {
      return this.vault.pathOf(realpathSync.native(given));
    } catch {
      return undefined;
    }
  }

  pathArgument(given: string): string {
    const isVaultPath = !isAbsolute(given) && !given.startsWith(".") && exists(resolve(this.vault.root, given));
    return isVaultPath ? given : (this.inVault(given) ?? given) || ".";
  }

  fileArgument(given: string): string {
    return exists(given) || !exists(resolve(this.vault.root, given)) ? resolve(given) : given;
  }

  noteArgument(given: string): string {
    return exists(given) ? resolve(given) : given;
  }

  async textArgument(words: string[]): Promise<string> {
    if (words.join() !== "-") return words.join(" ");
    const bytes = await bytesWithin(process.stdin, LIMITS.requestBytes);
    if (!bytes) throw tooLarge(requestMessages.input());
    return textOf(bytes, cliMessages.standardInput());
  }

  isFile(given: string): boolean {
    return [given, resolve(this.vault.root, given), resolve(this.vault.root, `${given}.md`)].some(exists);
  }

  readDraft(given: string): { text: string; path: string | undefined } {
    if (isPdfPath(given)) throw new NotewellError("invalid", cliMessages.pdfDraft({ draft: given }));
    const file = exists(given) ? given : resolve(this.vault.root, given);
    try {
      if (statSync(file).size > 2 * LIMITS.requestBytes) throw tooLarge(given);
      return { text: textOf(readFileSync(file), given), path: this.inVault(file) };
    } catch (error) {
      throw error instanceof NotewellError
        ? error
        : new NotewellError("not-found", cliMessages.unreadableDraft({ draft: given, cause: causeOf(error) }));
    }
  }
}

function exists(file: string): boolean {
  try {
    return Boolean(statSync(file));
  } catch {
    return false;
  }
}

function textOf(bytes: Buffer, name: DisplayText): string {
  return decodeOrThrow(bytes, (cause) => terminalMessages.cannotDecode({ name, cause }));
}
