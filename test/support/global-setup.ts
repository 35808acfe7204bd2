import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export default function ({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), "notewell-set-up-"));
  provide("setUpVaults", folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
