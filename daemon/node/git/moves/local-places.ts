import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { foldersAbove, isHidden, isNotePath, isWithin, type VaultPath } from "../../../core/vault/paths.js";
import { covers } from "../../../core/vault/private-folders.js";
import { localPlaces } from "../../../portable/git/records.js";
import { followPlaces } from "../../../portable/moves/follow.js";
import { statOf } from "../../disk/files.js";
import { JsonFile } from "../../disk/json-file.js";
import { type FoundFile, scan } from "../../disk/scan.js";
import { VaultFolder } from "../../disk/vault-folder.js";
import { encryptedAmong, hasFilters } from "../filters.js";
import { type CommitRules, frozenAmong, ignoreRulesFor } from "../ignore-rules.js";
import type { Repository } from "../repository.js";
import type { WorkTreeStatus } from "../status.js";
import { onceIgnored } from "../sync/once-ignored.js";
import { followedDisk, recordFile } from "./followed-disk.js";

const RECORD = "local-files";
/** With more paths than this, we scan the whole vault instead of each path. */
const MAX_ARRIVALS = 2000;

/**
 * Holds back ignored or encrypted folders and notes that were renamed. A rule names them by path, so renaming one would
 * otherwise publish it.
 */
export class LocalPlaces {
  private readonly file: JsonFile<z.infer<typeof localPlaces>>;
  private readonly vault: VaultFolder;

  constructor(private readonly repository: Repository) {
    this.file = new JsonFile(join(repository.stateFolder, "local-places.json"), localPlaces);
    this.vault = new VaultFolder(join(repository.top, repository.prefix));
  }

  /** Records the places that rules cover now, and then looks for moves. */
  async update({ changed, ignored }: WorkTreeStatus, rules: CommitRules): Promise<void> {
    const present = await this.ruledPlaces(ignored, rules);
    const ruled = [...present, ...(await this.movedAway(present)), ...this.leftByTheirRule(changed)].sort();
    const held = Object.entries(this.file.read().held);
    const kept: typeof held = [];
    for (const [place, was] of held) {
      const isSettled = ruled.some((each) => covers(each, place)) || (await this.repository.tracks(place));
      if (!isSettled) kept.push([place, was]);
    }
    if (kept.length < held.length || ruled.join("\0") !== this.file.read().ruled.join("\0")) {
      this.file.update((data) => Object.assign(data, { ruled, held: Object.fromEntries(kept) }));
    }
    await this.follow(changed.flatMap(({ path, isTracked }) => (isTracked ? [] : path.normalize("NFC"))));
  }

  /** Looks for moves, and for copies among these files. */
  async follow(paths: string[]): Promise<void> {
    const { vault, repository } = this;
    const { ruled, held } = this.file.read();
    const places = [...ruled, ...Object.keys(held)];
    if (places.length === 0) return rmSync(recordFile(vault, RECORD), { force: true });
    const arrived = new Map<VaultPath, FoundFile>();
    const visible = paths.filter((path) => !isHidden(path) && !path.endsWith("/"));
    for (const start of visible.length > MAX_ARRIVALS ? [""] : visible) {
      for (const [path, found] of (await scan(vault, start)).files) arrived.set(path, found);
    }
    const onMoved = async (added: Map<string, string>) => {
      for (const [place, was] of added) {
        // If the new place already has tracked notes, the user means to keep it in git.
        if (!(await repository.tracks(place))) this.file.update((data) => (data.held[place] = was));
      }
    };
    await followPlaces({
      vault: followedDisk(vault, () => Promise.resolve(repository), RECORD),
      places,
      arrived,
      onMoved,
    });
    if (Object.keys(this.file.read().held).length + ruled.length > places.length) await this.follow([]);
  }

  /** The held place that a path lies in, and its former name. */
  heldAbove(path: string): { place: string; was: string } | undefined {
    const found = Object.entries(this.file.read().held).find(([place]) => covers(place, path));
    return found && { place: found[0], was: found[1] };
  }

  /** Returns the places that have gone while their rule remains. Git no longer lists them, but we must search for them. */
  private async movedAway(present: string[]): Promise<string[]> {
    const gone = this.file
      .read()
      .ruled.filter((place) => !present.includes(place) && !statOf(join(this.vault.root, place)));
    const probes = gone.map((place) => (isNotePath(place) ? place : `${place}/${PROBE}`));
    const [ignored, encrypted] = [
      await ignoreRulesFor(this.repository, probes),
      await encryptedAmong(this.repository, probes),
    ];
    return gone.filter((_, at) => ignored.has(probes[at]!) || encrypted.includes(probes[at]!));
  }

  /** The notes whose rule another device has dropped. They stay out of git, so a move must not publish them either. */
  private leftByTheirRule(changed: WorkTreeStatus["changed"]): string[] {
    const untracked = new Set(changed.flatMap(({ path, isTracked }) => (isTracked ? [] : path)));
    const followed = new Set(this.file.read().ruled);
    const hasJustMoved = (path: string) =>
      !statOf(join(this.vault.root, path)) &&
      [...foldersAbove(path), path].some((each) => followed.has(each.normalize("NFC")));
    return [...onceIgnored(this.repository)]
      .filter((path) => isNotePath(path) && !isHidden(path) && (untracked.has(path) || hasJustMoved(path)))
      .map((path) => path.normalize("NFC"));
  }

  private async ruledPlaces(ignored: string[], rules: CommitRules): Promise<string[]> {
    const { repository } = this;
    const { git, prefix, scope } = repository;
    const listed = async (...flags: string[]) =>
      (await git.text(["ls-files", "-z", ...flags, ...scope])).split("\0").map((path) => path.slice(prefix.length));
    // Skip conversations, whose ignore rule moves with their folder, and packages, which are not notes.
    const matters = (path: string) =>
      (isNotePath(path) || path.endsWith("/")) &&
      !isHidden(path) &&
      !path.includes("node_modules/") &&
      !isWithin(path.replace(/\/$/, ""), rules.layout.conversations);
    const tracked = await listed("--cached", "--ignored", "--exclude-standard");
    const notes = [...ignored.filter(matters), ...(await frozenAmong(repository, tracked.filter(matters), rules))];
    const places = await outermost(notes, async (probes) => new Set((await ignoreRulesFor(repository, probes)).keys()));

    const encrypted = async (paths: string[]) => new Set(await encryptedAmong(repository, paths));
    // If every note is encrypted, no move can expose one, so there is nothing to follow.
    if ((await hasFilters(repository)) && (await encrypted([PROBE])).size === 0) {
      places.push(...(await outermost([...(await encrypted((await listed()).filter(matters)))], encrypted)));
    }
    return [...new Set(places.map((place) => place.normalize("NFC")))];
  }
}

const PROBE = "any note.md";

/** For each path, the outermost folder in which a rule covers every note, or else the path itself. */
async function outermost(paths: string[], covered: (probes: string[]) => Promise<Set<string>>): Promise<string[]> {
  const ruled = await covered([...new Set(paths.flatMap(foldersAbove))].map((folder) => `${folder}/${PROBE}`));
  return paths.map(
    (path) => foldersAbove(path).find((folder) => ruled.has(`${folder}/${PROBE}`)) ?? path.replace(/\/$/, ""),
  );
}
