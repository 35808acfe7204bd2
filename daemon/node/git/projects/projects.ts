import { createHash } from "node:crypto";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import * as z from "zod";
import { projectName } from "../../../core/conversations/project-name.js";
import { nameKeyOf, type Project, project } from "../../../core/projects/project.js";
import { safeFileName } from "../../../core/vault/paths.js";
import type { Projects } from "../../../kernel/ports/projects.js";
import { byName, type State, type StateFile } from "../../../kernel/ports/state.js";
import { type Checkout, checkoutAt, realFolder, smallText, statIfAny } from "./checkout.js";
import { FirstCommits } from "./first-commits.js";
import { mainRemoteIn, readAddress, type ServerAddress } from "./remote-address.js";

const record = z.object({ roots: byName(project) });
const MAX = { roots: 1000, clonesOfClones: 4 };

/** Keys are written into tracked notes, so they are hashes, and show no server, path or commit. */
const keyOf = (kind: string, ...parts: string[]) =>
  `${kind}:${createHash("sha256").update(parts.join("/")).digest("hex").slice(0, 12)}`;

const slashed = (folder: string) => folder.replaceAll("\\", "/").replace(/\/+$/, "").normalize("NFC");
const pathKeyOf = (folder: string) =>
  keyOf("path", /^[a-z]:/i.test(folder) ? slashed(folder).toLowerCase() : slashed(folder));
const nameOf = (folder: string) => slashed(folder).split("/").at(-1)!;
const isOnNetwork = (folder: string) => /^[\\/]{2}/.test(folder);

/** Tells which project a folder belongs to. docs/projects.md gives the rules. */
export class GitProjects implements Projects {
  private readonly firstCommits: FirstCommits;
  /** The checkouts that this device has seen, for transcripts that are read after their folder is gone. */
  private readonly seen: StateFile<z.infer<typeof record>>;

  constructor(
    deviceState: State,
    private readonly env: NodeJS.ProcessEnv,
    private readonly vaultRoot: string,
  ) {
    this.firstCommits = new FirstCommits(deviceState, env);
    this.seen = deviceState.open("projects", record);
  }

  exists(folder: string): boolean {
    return statIfAny(folder)?.isDirectory() ?? false;
  }

  isInVault(folder: string): boolean {
    return `${slashed(realFolder(folder))}/`.startsWith(`${slashed(realFolder(this.vaultRoot))}/`);
  }

  async at(folder: string | undefined): Promise<Project | undefined> {
    const folders = folder === undefined ? [] : this.upFrom(folder);
    return (await this.repositoryIn(folders).catch(() => undefined)) ?? plainProject(folders);
  }

  /** As `at`, for a folder that a note names. It gives nothing for one that this device has never had. */
  async ifKnown(folder: string): Promise<Project | undefined> {
    // Even looking at a network path would make Windows sign in to a server that a synced note has named.
    if (isOnNetwork(folder) || !isAbsolute(folder)) return undefined;
    const folders = this.upFrom(folder);
    const repository = await this.repositoryIn(folders).catch(() => undefined);
    return repository ?? (this.exists(folder) ? plainProject(folders) : undefined);
  }

  /** The folder and those above it, short of the home folder, which is no project even if it is a repository. */
  private upFrom(given: string): string[] {
    const homes = [this.env.HOME, this.env.USERPROFILE].flatMap((home) => (home ? realFolder(home) : []));
    const folders: string[] = [];
    // A path from another system is taken as it is written.
    let folder = isAbsolute(given) ? realFolder(resolve(given)) : slashed(given);
    for (; projectName(folder) && !homes.includes(folder) && dirname(folder) !== folder; folder = dirname(folder)) {
      folders.push(folder);
    }
    return folders;
  }

  private async repositoryIn(folders: string[]): Promise<Project | undefined> {
    for (const [at, root] of folders.filter((each) => isAbsolute(each)).entries()) {
      const checkout = checkoutAt(root);
      const found = checkout
        ? await this.identify(checkout)
        : this.exists(root)
          ? undefined
          : this.seen.read().roots[root];
      if (!found) continue;
      if (checkout) this.remember(root, found);
      const names = [found.name, basename(root)].map(nameKeyOf);
      return { ...found, aliases: [...new Set([...names, ...folders.slice(0, at).map(pathKeyOf)])] };
    }
    return undefined;
  }

  private async identify(checkout: Checkout): Promise<Project> {
    const { remote, source } = originOf(checkout);
    const own = await this.firstCommits.of(checkout, remote !== undefined);
    const commits =
      own.length > 0 || source === checkout ? own : await this.firstCommits.of(source, remote !== undefined);
    // With one history and one account and name, it is the same repository under an ssh alias or on a mirror.
    const remotes = remote
      ? [remote.host, ...commits.slice(0, 1)].map((at) => keyOf("remote", at, ...remote.path))
      : [];
    const owner = safeFileName(remote?.path.at(-2) ?? basename(dirname(checkout.mainRoot)));
    return {
      name: basename(checkout.mainRoot).replace(/(?<=.)\.git$/, ""),
      ...(owner && { owner }),
      keys: [...remotes, ...commits.map((commit) => keyOf("commit", commit)), pathKeyOf(checkout.mainRoot)],
    };
  }

  private remember(root: string, found: Project): void {
    if (this.seen.read().roots[root]?.keys.join() === found.keys.join()) return;
    try {
      this.seen.update(({ roots }) => {
        for (const old of Object.keys(roots).slice(0, -MAX.roots)) delete roots[old];
        roots[root] = found;
      });
    } catch {
      // An agent's sandbox may forbid writing here, and the project is known all the same.
    }
  }
}

/** Follows a clone of another folder on this device back to the one that came from a server. */
function originOf(checkout: Checkout): { remote?: ServerAddress; source: Checkout } {
  let source = checkout;
  for (let step = 0; step < MAX.clonesOfClones; step++) {
    const address = readAddress(mainRemoteIn(smallText(join(source.commonFolder, "config"))) ?? "");
    if (address && "host" in address) return { remote: address, source };
    const above = address && !isOnNetwork(address.folder) && checkoutAt(resolve(source.mainRoot, address.folder));
    if (!above) break;
    source = above;
  }
  return { source };
}

/** A folder outside any repository is known by its path. What holds in a folder above it holds in it too. */
function plainProject(folders: string[]): Project | undefined {
  const [folder, ...above] = folders;
  if (folder === undefined) return undefined;
  const owner = above[0] && safeFileName(nameOf(above[0]));
  const aliases = [...folders.map((each) => nameKeyOf(nameOf(each))), ...above.map(pathKeyOf)];
  return { name: nameOf(folder), ...(owner && { owner }), keys: [pathKeyOf(folder)], aliases };
}
