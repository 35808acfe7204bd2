import { appendFileSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { checkoutEntry, doneMark, donePathsIn } from "../../../portable/git/records.js";
import { readIfThere, readJsonIfValid, writeAtomically } from "../../disk/files.js";
import type { Repository } from "../repository.js";

/**
 * Records a check-out that has begun to change files, and the paths that it has finished, so that it can resume after a
 * crash.
 */
export class CheckoutJournal {
  private readonly file: string;
  private readonly doneFile: string;

  constructor({ stateFolder }: Repository) {
    this.file = join(stateFolder, "checking-out.json");
    this.doneFile = join(stateFolder, "checked-out");
  }

  get isOpen(): boolean {
    return existsSync(this.file);
  }

  read(): z.infer<typeof checkoutEntry> | undefined {
    return readJsonIfValid(this.file, checkoutEntry);
  }

  open(begun: z.infer<typeof checkoutEntry>): void {
    if (this.isOpen) return;
    rmSync(this.doneFile, { force: true });
    writeAtomically(this.file, JSON.stringify(begun));
  }

  /** The finished paths. Any later change to them is the user's, and must be kept. */
  done(): Set<string> {
    return donePathsIn(this.isOpen ? readIfThere(this.doneFile)?.toString() : undefined);
  }

  markDone(path: string): void {
    appendFileSync(this.doneFile, doneMark(path));
  }

  close(): void {
    for (const file of [this.file, this.doneFile]) rmSync(file, { force: true });
  }
}

export const isCheckingOut = (repository: Repository) => new CheckoutJournal(repository).isOpen;
