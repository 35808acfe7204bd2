import { withoutFullStop } from "../../../core/i18n.js";
import type { FileAndReason } from "../../../core/schemas.js";
import { originPathOf } from "../../../core/skills/origin.js";
import { toBase64 } from "../../../core/text/base64.js";
import type { LibraryService } from "../../library/index.js";
import type { ImportedSkills } from "../platform.js";
import type { Imported } from "./plan-import.js";

type Sourced = Pick<Imported, "files" | "uses"> & { skipped: FileAndReason[] };

/**
 * Gives each skill its source, so that it can be updated, and is held from agents until the user has seen it. An
 * agent's home also holds skills that the agent wrote or installed by itself.
 */
export async function withSources(
  library: Pick<LibraryService, "recordSources">,
  found: ImportedSkills | undefined,
): Promise<Sourced> {
  const sourced: Sourced = { files: [], uses: [], skipped: [...(found?.skipped ?? [])] };
  if (!found?.skills.length) return sourced;
  const records = await library.recordSources(found.folder, found.skills);
  for (const [at, { path, skillFile, files, uses }] of found.skills.entries()) {
    const record = records[at]!;
    if (record.ok) {
      const content = toBase64(new TextEncoder().encode(record.value));
      sourced.files.push(...files, { path: originPathOf(skillFile), content, isExecutable: false });
      sourced.uses.push(...uses);
    } else sourced.skipped.push({ path: `${found.folder}/${path}`, reason: withoutFullStop(record.reason) });
  }
  return sourced;
}
