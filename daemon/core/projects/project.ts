import * as z from "zod";
import { shortHash } from "../text/hash.js";
import { safeFileName } from "../vault/paths.js";

export const project = z.object({
  /** For people to read. Two projects may have the same name. */
  name: z.string(),
  /** The account or folder above it, which tells two projects of one name apart. */
  owner: z.string().optional(),
  /** What it is known by, each as `kind:hash`. They are written into notes, so they hold no address or path. */
  keys: z.array(z.string()).min(1),
  /** Keys that it also answers to while it is worked in: its folder's name, and the folders that hold it. */
  aliases: z.array(z.string()).optional(),
  /** Set if only the folder is known, as in a conversation that was archived without keys. */
  folder: z.string().optional(),
});

export type Project = z.infer<typeof project>;

/** The property that holds a project's keys, in a conversation, a skill and the project's memory note. */
export const KEYS_PROPERTY = "repository";
/** The property that holds `owner/name`. */
export const NAME_PROPERTY = "repository-name";

type KeyKind = "remote" | "commit" | "path" | "name";

const kindOf = (key: string) => (/^(commit|path|name):/.exec(key)?.[1] ?? "remote") as KeyKind;
export const hasKey = ({ keys }: Project, kind: KeyKind) => keys.some((key) => kindOf(key) === kind);
export const nameKeyOf = (name: string) => `name:${shortHash(safeFileName(name).normalize("NFC").toLowerCase())}`;

/** A project of which nothing is known but its folder's name. It stands for every project of that name. */
export const projectNamed = (name: string): Project => ({ name, keys: [nameKeyOf(name)] });
export const isOnlyNamed = ({ keys }: Project) => keys.every((key) => kindOf(key) === "name");

function isWorkedIn(owner: Project, current: Project): boolean {
  const known = [...current.keys, ...(current.aliases ?? [])];
  const shares = (kind: KeyKind) => owner.keys.some((key) => kindOf(key) === kind && known.includes(key));
  if (isOnlyNamed(owner)) return shares("name") || owner.keys.includes(nameKeyOf(current.name));
  if (isOnlyNamed(current)) return current.keys.includes(nameKeyOf(owner.name));
  if (shares("remote")) return true;
  // Forks and a template's copies have one first commit too. So where the remotes differ, it must be the same clone.
  if (shares("commit")) return shares("path") || !hasKey(owner, "remote") || !hasKey(current, "remote");
  // A plain folder keeps its memory when it becomes a repository, but a repository leaves none to its old place.
  return shares("path") && !hasKey(owner, "remote") && !hasKey(owner, "commit");
}

export const isSameProject = (one: Project | undefined, other: Project | undefined) =>
  one !== undefined && other !== undefined && (isWorkedIn(one, other) || isWorkedIn(other, one));

/** Whether something that belongs to `owner`, or to no project, may be used while working in `current`. */
export const holdsIn = (owner: Project | undefined, current: Project | undefined) =>
  owner === undefined || (current !== undefined && isWorkedIn(owner, current));

export const fullNameOf = ({ name, owner }: Project) => (owner ? `${owner}/${name}` : name);

/** Reads a project from its keys, with spaces between them, and its `owner/name`. */
export function readProject(written: string, fullName: string): Project | undefined {
  const keys = written.match(/\S+/g);
  const [name = "", owner] = fullName.split("/").reverse();
  return keys ? { name, ...(owner && { owner }), keys } : undefined;
}

/** The project that a note's properties name. */
export function projectIn(properties: Map<string, string[]>, name: string): Project | undefined {
  return readProject((properties.get(KEYS_PROPERTY) ?? []).join(" "), properties.get(NAME_PROPERTY)?.[0] ?? name);
}
