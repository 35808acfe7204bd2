import type { Storage } from "../storage.js";
import { builtInGraph } from "./objects/built-in-graph.js";
import { personLine } from "./objects/commits.js";
import { configIn, readConfig } from "./objects/config.js";
import { bytesOf, isId, textOf } from "./objects/ids.js";
import { badName, damaged, unsupported } from "./objects/messages.js";
import { isRefName, StoredRefs } from "./objects/refs.js";
import { Store } from "./objects/store.js";
import type { BuiltInRepository } from "./repository.js";
import { shortBranch } from "./sync/upstream.js";

export { blobId } from "./objects/ids.js";
export { AbsentObject } from "./objects/messages.js";
export { FOLDER_MODE } from "./objects/tree-format.js";

export interface OpenOptions {
  now: () => Date;
  /** The most memory to spend on packs and objects that were read. */
  cacheBytes?: number;
}

const DEFAULT_CACHE_BYTES = 24_000_000;
const FALLBACK_IDENTITY = { name: "Notewell", email: "notewell@localhost" };
const KNOWN_EXTENSIONS = /^(?:noop|partialclone|worktreeconfig|relativeworktrees|objectformat=sha1|refstorage=files)\b/;

/** History should hold the bytes as written, and show Chinese names as they are. */
const NEW_CONFIG = `[core]
\trepositoryformatversion = 0
\tfilemode = false
\tbare = false
\tlogallrefupdates = true
\tautocrlf = false
\tquotePath = false
`;

/** Git's own rule is that a program must not touch a repository with an extension that it does not know. */
async function refuseUnsupported(storage: Storage): Promise<void> {
  const [config, alternates, common] = await Promise.all(
    ["config", "objects/info/alternates", "commondir"].map(async (file) => textOf(await storage.read(file))),
  );
  if (/^[^#\s]/m.test(alternates!)) throw unsupported("objects/info/alternates");
  if (common) throw unsupported("git worktree");
  const version = /^\s*repositoryformatversion\s*=\s*(\d+)/im.exec(config!)?.[1];
  if (Number(version) > 1) throw unsupported(`repositoryFormatVersion=${version}`);
  for (const [, section] of config!.matchAll(/^\s*\[extensions\]([^[]*)/gim)) {
    for (const line of section!.split("\n")) {
      const setting = line.replace(/[#;].*|[\s"]/g, "").toLowerCase();
      if (setting && !KNOWN_EXTENSIONS.test(setting)) throw unsupported(setting);
    }
  }
}

/** Undefined if the folder holds no repository. It throws for one that is damaged, or that only the git program can use. */
export async function openRepository(storage: Storage, options: OpenOptions): Promise<BuiltInRepository | undefined> {
  const head = await storage.read("HEAD");
  if (!head) return undefined;
  if (!textOf(head).startsWith("ref:") && !isId(textOf(head).trim())) throw damaged("HEAD");

  let shallow = new Set<string>();
  let shallowWrites = 0;
  async function readShallow(): Promise<Set<string>> {
    const writesBefore = shallowWrites;
    const stored = new Set(
      textOf(await storage.read("shallow"))
        .split(/\s+/)
        .filter(isId),
    );
    if (shallowWrites === writesBefore) shallow = stored;
    return new Set(shallow);
  }
  async function writeShallow(commits: Set<string>): Promise<void> {
    if (commits.size === 0) await storage.remove("shallow");
    else await storage.write("shallow", bytesOf(`${[...commits].sort().join("\n")}\n`));
    shallow = new Set(commits);
    shallowWrites++;
  }
  async function committerLine(date = options.now()): Promise<string> {
    const config = await readConfig(storage);
    const [name, email] = await Promise.all(
      ["user.name", "user.email"].map(async (key) => String((await config.getall(key)).at(-1) ?? "").trim()),
    );
    return personLine(name && email ? { name, email } : FALLBACK_IDENTITY, date);
  }

  await Promise.all([refuseUnsupported(storage), readShallow()]);
  const objects = new Store(storage, {
    cacheBytes: options.cacheBytes ?? DEFAULT_CACHE_BYTES,
    isShallow: (commit) => shallow.has(commit),
    isPartial: async () => /^\s*(?:promisor\s*=\s*true|partialclone\s*=)/im.test(textOf(await storage.read("config"))),
  });
  const refs = new StoredRefs(storage, objects, committerLine);
  return {
    storage,
    objects,
    refs,
    graph: builtInGraph(objects, committerLine, readShallow),
    config: configIn(storage),
    shallow: { read: readShallow, write: writeShallow },
    head: () => refs.read("HEAD"),
    committerLine,
  };
}

/** Opens the repository if there is one already. `HEAD` is written last, so a crash leaves a whole repository or none. */
export async function createRepository(
  storage: Storage,
  options: OpenOptions & { branch?: string },
): Promise<BuiltInRepository> {
  const existing = await openRepository(storage, options);
  if (existing) return existing;
  const branch = `refs/heads/${shortBranch(options.branch ?? "main")}`;
  if (!isRefName(branch)) throw badName(branch);
  // Git needs these two folders, and storage makes a folder only for a file.
  await storage.write("objects/info/packs", bytesOf("\n"));
  await storage.write("refs/.keep.lock", new Uint8Array());
  await storage.remove("refs/.keep.lock");
  if (!(await storage.read("config"))) await storage.write("config", bytesOf(NEW_CONFIG));
  await storage.write("HEAD", bytesOf(`ref: ${branch}\n`));
  return (await openRepository(storage, options))!;
}
