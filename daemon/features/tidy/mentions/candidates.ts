import type { Catalog } from "../../../core/index/catalog.js";
import { IndexedNote } from "../../../core/index/indexed-note.js";
import { entryOf, holds } from "../../../core/index/postings.js";
import { nameKey } from "../../../core/links/resolver.js";
import { wholeTermsOf } from "../../../core/recall/terms.js";
import { isConflictCopy } from "../../../core/vault/conflict-copy.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import type { TidyDeps } from "../deps.js";
import { inBatches } from "../in-batches.js";
import { findMention, mentionedIn } from "./find-mention.js";
import { namesOf, specificityOf } from "./names.js";

/** A note that names another without linking to it. */
export interface Candidate {
  note: VaultPath;
  target: VaultPath;
  name: string;
  /** How many notes link to the target by this name, and how many have the name with no link. */
  linked: number;
  unlinked: number;
  /** How many notes both of them link to or are linked from. */
  shared: number;
  isLinkedBack: boolean;
  /** From 0 to 1: the chance that the user would make this link. */
  chance: number;
}

interface Target {
  path: VaultPath;
  linkers: Set<VaultPath>;
}

/** What the index alone can tell of one name. */
interface Lead extends Target, Pick<Candidate, "name" | "linked"> {
  specificity: number;
  /** The notes that have its words and no link, with the passages that hold them. */
  unread: Map<VaultPath, number[]>;
}

/** In a larger vault, the most linked notes are the ones looked for. */
const MAX_TARGETS = 20_000;
const MAX_READ = { names: 2000, candidates: 1000 };
/** A name whose rarest word is in more passages than this, plus some for each link, is an ordinary expression. */
const MAX_HOLDERS = { base: 500, perLink: 30 };
const MAX_UNLINKED = { base: 40, perLink: 4 };
/** How many notes' worth of habit the look of a name counts for. */
const PRIOR_WEIGHT = 2;
const MIN_HABIT = 0.2;
/** At this many terms, a note with no links gets half of the largest penalty for looking pasted. */
const PASTED_LENGTH = 200;

const isUsers = ({ layout }: Catalog, { kind, path, isHelp, isUntrusted }: IndexedNote) =>
  kind === "note" && !layout.owns(path) && !isHelp && !isUntrusted && !isConflictCopy(path);

/** It goes from names to the passages that hold them, through the index, so that few notes are read. */
export async function mentionCandidates(deps: Pick<TidyDeps, "index" | "stopping">): Promise<Candidate[]> {
  const paths = await deps.index.inspect((catalog) =>
    catalog
      .notesWhere((note) => isUsers(catalog, note) || ["book", "topic"].includes(note.kind))
      .map(({ path }) => path),
  );
  const linkers = new Map<string, VaultPath[]>();
  const named = await inBatches(deps, paths.sort(), (catalog, path) => {
    const note = catalog.note(path);
    if (!note) return [];
    const head = note.head();
    for (const key of isUsers(catalog, note) ? head.links.map(nameKey) : []) {
      if (!linkers.get(key)?.push(path)) linkers.set(key, [path]);
    }
    return hasSubstance(note) || note.kind !== "note" ? [{ path, names: namesOf(head) }] : [];
  });

  const holders = new Map<string, number>();
  for (const name of named.flatMap(({ names }) => names)) {
    holders.set(name.toLowerCase(), (holders.get(name.toLowerCase()) ?? 0) + 1);
  }
  const linkersOf = (path: VaultPath) => linkers.get(nameKey(path)) ?? [];
  const targets = named.sort((a, b) => linkersOf(b.path).length - linkersOf(a.path).length).slice(0, MAX_TARGETS);
  const leads = await inBatches(deps, targets, async (catalog, { path, names }) => {
    const own = names.filter((each) => holders.get(each.toLowerCase()) === 1);
    const target = { path, linkers: new Set(linkersOf(path)) };
    return (await Promise.all(own.map((name) => leadFor(catalog, target, name)))).flat();
  });

  // Reading is what costs, so it starts with the likeliest names and stops when there is enough to show.
  let found = 0;
  const likeliest = leads
    .sort((a, b) => habitOf(b, b.unread.size) - habitOf(a, a.unread.size))
    .slice(0, MAX_READ.names);
  return inBatches(deps, likeliest, async (catalog, lead) => {
    const candidates = found < MAX_READ.candidates ? await candidatesFor(catalog, lead) : [];
    found += candidates.length;
    return candidates;
  });
}

const habitOf = ({ specificity, linked }: Lead, unlinked: number) =>
  (linked + PRIOR_WEIGHT * specificity) / (linked + unlinked + PRIOR_WEIGHT);

/** From 0.5 to 1. People seldom add links to text that they pasted, and a long note with none is often such text. */
const careFor = ({ graph }: Catalog, { path, length }: IndexedNote) =>
  graph.links(path).length > 0 ? 1 : 0.5 + 0.5 / (1 + length / PASTED_LENGTH);

function hasSubstance(note: IndexedNote): boolean {
  let prose = 0;
  for (let at = 0; at < note.passageCount && prose === 0; at++) prose += note.proseAt(at);
  return prose > 0;
}

async function leadFor(catalog: Catalog, { path, linkers }: Target, name: string): Promise<Lead[]> {
  const places = await placesOf(catalog, name, MAX_HOLDERS.base + MAX_HOLDERS.perLink * linkers.size);
  const others = [...places].filter(([note]) => note.path !== path && isUsers(catalog, note));
  const unread = new Map(others.filter(([note]) => !linkers.has(note.path)).map(([note, at]) => [note.path, at]));
  if (unread.size === 0 || unread.size > MAX_UNLINKED.base + MAX_UNLINKED.perLink * linkers.size) return [];
  return [{ path, linkers, name, linked: others.length - unread.size, unread, specificity: specificityOf(name) }];
}

async function candidatesFor(catalog: Catalog, lead: Lead): Promise<Candidate[]> {
  const { path, linkers, name, linked } = lead;
  const sources: IndexedNote[] = [];
  let unlinked = 0;
  for (const [source, places] of lead.unread) {
    // The note may have been saved since its passages were looked up.
    const note = catalog.note(source);
    if (!note) continue;
    const passages = places.filter((at) => at < note.passageCount);
    const texts = await Promise.all(passages.map(async (at) => (await note.passage(at)).text));
    unlinked += Number(texts.some((text) => mentionedIn(text, name)));
    const isOwnWords = (at: number) => !note.isClippedAt(passages[at]!) && note.proseAt(passages[at]!) > 0;
    if (texts.some((text, at) => isOwnWords(at) && findMention(text, name, catalog.names))) sources.push(note);
  }
  const habit = habitOf(lead, unlinked);
  if (habit < MIN_HABIT || sources.length === 0) return [];

  const { graph } = catalog;
  const around = new Set([...graph.links(path), ...linkers]);
  return sources.map((source) => {
    const note = source.path;
    const shared = [...new Set([...graph.links(note), ...graph.backlinks(note)])].filter((each) => around.has(each));
    const isLinkedBack = graph.links(path).includes(note);
    // Notes that keep the same company are far more likely to use the name in the same sense.
    const closeness = isLinkedBack ? 1 : 1 - 1 / (1 + shared.length);
    const chance = habit * (0.6 + 0.4 * closeness) * careFor(catalog, source);
    return { note, target: path, name, linked, unlinked, shared: shared.length, isLinkedBack, chance };
  });
}

/** The passages that hold every word of a name, by note. It gives none if even the rarest word is too common. */
async function placesOf(catalog: Catalog, name: string, maxHolders: number): Promise<Map<IndexedNote, number[]>> {
  const places = new Map<IndexedNote, number[]>();
  const terms = wholeTermsOf(name);
  const counts = await Promise.all(terms.map(async (term) => ({ term, count: await catalog.terms.holdersOf(term) })));
  const rarest = counts.sort((a, b) => a.count - b.count).slice(0, 3);
  if (!rarest[0] || rarest[0].count < 2 || rarest[0].count > maxHolders) return places;
  const [first, ...rest] = await Promise.all(rarest.map(({ term }) => catalog.terms.term(term)));
  catalog.segments.forEach(({ columns, files }, segment) => {
    for (const entry of first!.postings[segment]!.map(entryOf)) {
      const note = files[columns.owners[entry]!];
      if (!(note instanceof IndexedNote) || entry === note.firstEntry) continue;
      if (!rest.every(({ postings }) => holds(postings[segment]!, entry))) continue;
      const passage = entry - note.firstEntry - 1;
      if (!places.get(note)?.push(passage)) places.set(note, [passage]);
    }
  });
  return places;
}
