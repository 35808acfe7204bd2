import { bytesOf, isId, textOf } from "../objects/ids.js";
import type { BuiltInRepository } from "../repository.js";

const FILE = "NOTEWELL_FETCHED";
const MAX_TIPS = 16;
/** Of each tip's history, this many commits are named to the server one by one. */
const RECENT_COMMITS = 64;

/** The last fetch that came to its end. A commit that is merely present may lack its files, so it proves nothing. */
export interface Fetched {
  tip: string | undefined;
  /** The tip of the fetch before it. */
  previous: string | undefined;
  /** A commit of the remote that has no parents. */
  root: string | undefined;
}

export async function readFetched({ storage, objects }: BuiltInRepository): Promise<Fetched> {
  const ids = textOf(await storage.read(FILE)).split("\n");
  // Git prunes a commit that never came onto a branch.
  const absent = await objects.missing(ids.filter(isId));
  const [tip, previous, root] = ids.map((id) => (isId(id) && !absent.includes(id) ? id : undefined));
  return { tip, previous, root };
}

export function saveFetched({ storage }: BuiltInRepository, { tip, previous, root }: Fetched): Promise<void> {
  return storage.write(FILE, bytesOf(`${[tip, previous, root].join("\n")}\n`));
}

/** Commits that this device holds in full, to tell the server of. Before the first fetch, older ones are sampled too. */
export async function commitsHeld(repository: BuiltInRepository, { tip }: Fetched): Promise<string[]> {
  const { refs, objects } = repository;
  const named = [...(await refs.all())].filter(([name]) => /^refs\/(?:heads|remotes)\//.test(name));
  const tips = [tip, await repository.head(), ...named.map(([, id]) => id)].filter((id) => id !== undefined);
  const absent = await objects.missing(tips);
  const [held, seen] = [[] as string[], new Set<string>()];
  for (const start of [...new Set(tips)].filter((id) => !absent.includes(id)).slice(0, MAX_TIPS)) {
    let id: string | undefined = start;
    for (let count = 0; id && !seen.has(id) && (count < RECENT_COMMITS || !tip); count++) {
      seen.add(id);
      const parent: string | undefined = (await objects.readCommit(id)).parents[0];
      if (count < RECENT_COMMITS || count % RECENT_COMMITS === 0 || !parent) held.push(id);
      id = parent;
    }
  }
  return held;
}
