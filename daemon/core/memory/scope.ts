import type { Overlay } from "../changes/overlay.js";
import { projectName } from "../conversations/project-name.js";
import { joined } from "../projects/project-note.js";
import { isOnlyNamed, isSameProject, nameKeyOf, type Project, projectNamed } from "../projects/project.js";
import type { Layout } from "../vault/layout.js";
import { conversationsOn, type Place, placeOf, turnsCitedIn } from "./citations.js";
import type { Entry } from "./entry.js";

/** Ends the origin of a memory that the user has put in a project which its evidence does not come from. */
export const MOVED = ", moved by you";
/** Only a project's instructions were ever imported into a note that is named after them. */
const IMPORTED_FROM_PROJECT = /^imported from (?!Hermes|OpenClaw)/;

/** How many of a note's days are searched for a conversation, since this is done for every prompt. */
const MAX_DAYS = 3;

/** Looks up a project of which only the folder is known. If the folder is not on this device, its name has to do. */
export async function located(overlay: Overlay, project: Project | undefined): Promise<Project | undefined> {
  return (project?.folder !== undefined && (await overlay.projectAt(project.folder))) || project;
}

interface Note {
  name: string;
  /** The projects that its properties name. */
  owners: Project[];
  entries: Entry[];
}

/**
 * The project of each entry of a long-term note. Earlier releases name a project's note after its folder and give it no
 * keys, so it looks like a topic's. What tells them apart is that its evidence comes from a folder of that name.
 */
export async function projectsOfEntries(
  overlay: Overlay,
  layout: Layout,
  { name, owners, entries }: Note,
): Promise<(Project | undefined)[]> {
  // Many entries come from one place, and comparing its name is most of the work.
  const fromPlace = new Map<Place, Project | undefined>();
  const projectOf = async ({ folder, repository }: Place) => {
    const source = await located(overlay, repository);
    const names = [projectName(folder), source?.name].flatMap((each) => (each ? nameKeyOf(each) : []));
    return owners.length > 1 || names.includes(nameKeyOf(name)) ? source : undefined;
  };
  const sourceOf = async ({ origin = "" }: Entry) => {
    for (const { path } of origin.includes(MOVED) ? [] : turnsCitedIn(layout, origin)) {
      const place = await placeOf(overlay, path);
      if (!fromPlace.has(place)) fromPlace.set(place, await projectOf(place));
      if (fromPlace.get(place)) return fromPlace.get(place);
    }
    return undefined;
  };
  const sources: (Project | undefined)[] = [];
  for (const entry of entries) sources.push(await sourceOf(entry));

  const projects = [...owners];
  for (const source of sources) {
    if (source && !isOnlyNamed(source) && !projects.some((each) => isSameProject(each, source))) projects.push(source);
  }
  const isNamed =
    owners.length === 0 && (sources.some(Boolean) || (await seemsNamedAfterProject(overlay, layout, name, entries)));
  const labels = new Set<string>();
  const named = projects.map(({ keys, owner }, at) => {
    const source = sources.find((each) => isSameProject(each, projects[at]) && !isOnlyNamed(each!));
    const isNotes = projects.length === 1 || (owners.length === 1 && at === 0);
    const wanted = isNotes ? name : `${name} (${owner ?? source?.owner ?? at + 1})`;
    const label = labels.has(wanted) ? `${wanted} ${at + 1}` : wanted;
    labels.add(label);
    return { name: label, keys };
  });
  // Without keys, a folder that is not on this device may be any clone, so its name has to do.
  const unplaced = owners.length > 0 ? joined(name, owners) : isNamed ? projectNamed(name) : undefined;
  const isOneProject = owners.length === 0 && named.length === 1 && !sources.some((each) => each && isOnlyNamed(each));
  return sources.map((source) => {
    if (!source || isOnlyNamed(source)) return isOneProject ? named[0] : unplaced;
    return named.find((each) => isSameProject(each, source));
  });
}

/**
 * An agent's own word, and what the user told directly, cite nothing. Their note is still a project's if, on the day
 * of an entry, a conversation took place in a folder of its name.
 */
async function seemsNamedAfterProject(overlay: Overlay, layout: Layout, name: string, entries: Entry[]) {
  if (entries.some(({ origin = "" }) => IMPORTED_FROM_PROJECT.test(origin))) return true;
  const days = entries.flatMap(({ date, origin }) => (date && turnsCitedIn(layout, origin).length === 0 ? date : []));
  for (const day of [...new Set(days)].slice(0, MAX_DAYS)) {
    for (const path of await conversationsOn(overlay, layout, day)) {
      const { repository } = await placeOf(overlay, path);
      if (repository?.folder !== undefined && repository.keys.includes(nameKeyOf(name))) return true;
    }
  }
  return false;
}
