import * as z from "zod";
import { shortHash } from "../../core/text/hash.js";
import { byName } from "../../kernel/ports/state.js";
import type { LibraryDeps } from "./deps.js";
import { type Origin, type Upstream, upstream } from "./origin.js";
import type { Source } from "./platform.js";

type Place = Pick<Origin, "source" | "path">;

const added = z.object({
  skills: byName(z.object({ name: z.string(), kind: z.enum(["folder", "git"]), address: z.string() })),
});
const sighting = z.object({
  checkedAt: z.number().default(0),
  /** A version that the source had while the vault's skill rested on the version `after`. */
  newer: z.object({ after: z.string(), version: upstream }).optional(),
  /** The versions that were taken here. If the user goes back from one, it is not suggested again. */
  taken: z.array(z.string()).default([]),
});

const keyOf = ({ source, path }: Place) => JSON.stringify([source, path]);

/**
 * The sources that the user added on this device, skill by skill, and what was last seen of them. The list lies outside
 * the vault, so nothing that arrives by sync can add to it.
 */
export class KnownSources {
  constructor(private readonly deps: Pick<LibraryDeps, "deviceState" | "state" | "now">) {}

  find(place: Place): Source | undefined {
    const known = this.added().read().skills[keyOf(place)];
    return known && { kind: known.kind, name: place.source, address: known.address };
  }

  /** Whether the user added a skill of this name here, from any source. */
  hasSkill(name: string): boolean {
    return Object.values(this.added().read().skills).some((each) => each.name === name);
  }

  add({ kind, address }: Source, skills: { name: string; version: Place }[]): void {
    this.added().update((saved) => {
      for (const { name, version } of skills) saved.skills[keyOf(version)] = { name, kind, address };
    });
    for (const { version } of skills) this.markChecked(version);
  }

  sightingOf(place: Place): z.infer<typeof sighting> {
    return this.sighting(place).read();
  }

  markChecked(place: Place): void {
    this.sighting(place).update((saved) => (saved.checkedAt = this.deps.now().getTime()));
  }

  saw(origin: Origin, version: Upstream): void {
    const newer = version.hash === origin.hash ? undefined : { after: origin.hash, version };
    this.sighting(origin).update((saved) => Object.assign(saved, { newer, checkedAt: this.deps.now().getTime() }));
  }

  took(version: Upstream): void {
    this.sighting(version).update((saved) => {
      saved.newer = undefined;
      saved.taken = [...new Set([...saved.taken, version.hash])];
    });
  }

  private added() {
    return this.deps.deviceState.open("skill-sources", added);
  }

  private sighting(place: Place) {
    return this.deps.state.open(`sources/${shortHash(keyOf(place))}`, sighting);
  }
}
