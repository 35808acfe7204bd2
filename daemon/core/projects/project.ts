import * as z from "zod";

export const project = z.object({
  /** For people to read. Two projects may have the same name. */
  name: z.string(),
  /** What the project is known by on every device: its remote and its first commit, or else its path. */
  keys: z.array(z.string()).min(1),
});

export type Project = z.infer<typeof project>;

/** The property that holds a project's keys, in a conversation and in the project's memory note. */
export const KEYS_PROPERTY = "repository";

export const isSameProject = (one: Project | undefined, other: Project | undefined) =>
  one !== undefined && other !== undefined && one.keys.some((key) => other.keys.includes(key));

/** Whether something that belongs to `owner`, or to no project, may be used while working in `current`. */
export const holdsIn = (owner: Project | undefined, current: Project | undefined) =>
  owner === undefined || isSameProject(owner, current);

/** The project that a note's properties name. */
export function projectIn(properties: Map<string, string[]>, name: string): Project | undefined {
  const keys = properties.get(KEYS_PROPERTY) ?? [];
  return keys.length > 0 ? { name, keys } : undefined;
}
