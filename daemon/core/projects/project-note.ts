import { readProperties } from "../notes/properties.js";
import { withProperties } from "../notes/with-properties.js";
import { linesOf, spliceLines } from "../text/lines.js";
import { hasKey, isSameProject, KEYS_PROPERTY, type Project, readProject } from "./project.js";

const KEYS = /(?:\b(?:remote|commit|path):[\da-f]{12}\b ?)+/g;

/** A slip in another property must not turn a project's memories into general ones, so broken YAML is searched as text. */
function clonesIn(text: string): string[] {
  const lines = linesOf(text);
  const { values, lineCount, problem } = readProperties(lines);
  return (problem ? lines.slice(0, lineCount).join("\n").match(KEYS) : values.get(KEYS_PROPERTY)) ?? [];
}

/**
 * The projects that a memory note names. Each item of its property is one clone's keys, and the clones of one
 * repository are joined. So there is more than one only if a sync has merged the new notes of two namesakes.
 */
export function projectsOfNote(text: string, name: string): Project[] {
  let projects: Project[] = [];
  for (const item of clonesIn(text)) {
    const clone = readProject(item, name)!;
    const same = projects.filter((each) => isSameProject(each, clone));
    projects = [...projects.filter((each) => !same.includes(each)), joined(name, [...same, clone])];
  }
  return projects;
}

export const joined = (name: string, projects: Project[]): Project => ({
  name,
  keys: [...new Set(projects.flatMap(({ keys }) => keys))],
});

/**
 * Records a clone's keys in its project's note, so that other devices learn of a new remote or first commit. Where the
 * user has rewritten the property in another form, it is left alone.
 */
export function withClone(text: string, clone: Project): string {
  const [known] = projectsOfNote(text, clone.name).filter((each) => isSameProject(each, clone));
  const item = clone.keys.join(" ");
  if (!known) return withProperties(text, { [KEYS_PROPERTY]: [item] });
  // A clone with no remote may be a template's copy that has yet to get its own, so its place is not recorded.
  const isUnsure = hasKey(known, "remote") && !hasKey(clone, "remote");
  if (isUnsure || clone.keys.every((key) => known.keys.includes(key))) return text;
  const lines = linesOf(text);
  const at = lines.findIndex((line) => line.trimEnd() === `${KEYS_PROPERTY}:`) + 1;
  const marker = at > 0 && at < readProperties(lines).lineCount && /^ *- /.exec(lines[at]!)?.[0];
  return marker ? spliceLines(text, at, at, `${marker}${JSON.stringify(item)}\n`) : text;
}
