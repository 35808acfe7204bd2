import { detailOf, NotewellError, type Result } from "../../core/errors.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { LibraryDeps } from "./deps.js";
import { KnownSources } from "./known-sources.js";
import { libraryMessages } from "./messages.js";
import { originOf, originText } from "./origin.js";
import { readSkill } from "./read-skill.js";

/** A skill that another feature copies in. `path` is its folder within the source. */
export interface CopiedSkill {
  name: string;
  path: string;
}

/** The text of each skill's `notewell-source.json`, in the order given. The source is allowed on this device from now on. */
export async function recordSources(
  deps: LibraryDeps,
  view: VaultView,
  folder: string,
  skills: CopiedSkill[],
): Promise<Result<string>[]> {
  const source = deps.platform.sourceAt(folder);
  const options = { paths: skills.map(({ path }) => path), signal: deps.stopping };
  return deps.platform.withSource(source, options, async (opened) => {
    const records: Result<string>[] = [];
    const read = [];
    for (const { name, path } of skills) {
      try {
        const found = opened.skills.find((each) => each.path === path);
        if (!found) throw new NotewellError("not-found", libraryMessages.changedMeanwhile({ name }));
        const { version } = await readSkill(view, source, undefined, found);
        records.push({ ok: true, value: originText(await originOf(version)) });
        read.push({ name, version });
      } catch (error) {
        records.push({ ok: false, reason: detailOf(error) });
      }
    }
    new KnownSources(deps).add(source, read);
    return records;
  });
}
