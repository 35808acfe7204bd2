import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { inject, onTestFinished } from "vitest";

/** Two copies in one test would share a device's id and their first commits, as no two vaults do. */
const inUse = new Set();

/**
 * Setting a vault up starts git some twenty times, and many tests begin with the same files. So each is set up for real
 * once in a run, and copied after that. `likeness` is all that the result depends on.
 */
export async function setUpOnce(folder, likeness) {
  const kept = join(inject("setUpVaults"), createHash("sha256").update(JSON.stringify(likeness)).digest("hex"));
  if (inUse.has(kept)) return void (await folder.init());
  inUse.add(kept);
  onTestFinished(() => void inUse.delete(kept));
  if (existsSync(kept)) {
    cpSync(kept, folder.base, { recursive: true });
    folder.git("update-index", "-q", "--refresh");
  } else {
    await folder.init();
    keep(folder.base, kept);
  }
}

function keep(base, kept) {
  const partial = mkdtempSync(`${kept}-`);
  cpSync(base, partial, { recursive: true });
  try {
    renameSync(partial, kept);
  } catch {
    // Another worker was first.
    rmSync(partial, { recursive: true });
  }
}
