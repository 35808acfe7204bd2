import PQueue from "p-queue";
import type { Storage } from "../../storage.js";
import type { Refs } from "../repository.js";
import { bytesOf, isId, joinBytes, NO_COMMIT, textOf } from "./ids.js";
import { withLock } from "./lock.js";
import { badName, damaged } from "./messages.js";
import type { Store } from "./store.js";

const MAX_LINKS = 5;

/** Git's rules for a ref's name. They also keep a name from a server inside the git folder. */
export const isRefName = (name: string) =>
  /^(?:[A-Z_]*HEAD|refs\/.+)$/.test(name) && !/[\0- ~^:?*[\\\x7f]|\.\.|@\{|\/[./]|[./]$|\.lock(?:\/|$)/.test(name);

export class StoredRefs implements Refs {
  moveCount = 0;
  private readonly moves = new PQueue({ concurrency: 1 });

  constructor(
    private readonly storage: Storage,
    private readonly store: Store,
    private readonly committerLine: () => Promise<string>,
  ) {}

  async branch(): Promise<string | undefined> {
    return /^ref:\s*(refs\/heads\/.+)$/.exec(textOf(await this.storage.read("HEAD")).trim())?.[1];
  }

  private async packed(): Promise<Map<string, string>> {
    const lines = textOf(await this.storage.read("packed-refs")).matchAll(/^([0-9a-f]{40}) ([^\r\n]+)/gm);
    return new Map([...lines].map(([, id, name]) => [name!, id!]));
  }

  /** Follows symbolic refs to the one that holds an id, or would hold it. */
  private async resolve(name: string, links = 0): Promise<{ name: string; id: string | undefined }> {
    if (!isRefName(name)) throw badName(name);
    const stored = await this.storage.read(name);
    if (!stored) return { name, id: (await this.packed()).get(name) };
    const text = textOf(stored).trim();
    if (isId(text)) return { name, id: text };
    // An emptied file must not pass for a branch with no commits, or the next commit would start a new history.
    if (!text.startsWith("ref:") || links > MAX_LINKS) throw damaged(name);
    return this.resolve(text.slice("ref:".length).trim(), links + 1);
  }

  async read(name: string): Promise<string | undefined> {
    return (await this.resolve(name)).id;
  }

  private async namesBelow(folder: string): Promise<string[]> {
    const { files, folders } = await this.storage.list(folder);
    const below = await Promise.all(folders.map((name) => this.namesBelow(`${folder}/${name}`)));
    // A crash can leave the temporary file of a write beside a ref.
    const names = files.filter((name) => !name.endsWith(".tmp")).map((name) => `${folder}/${name}`);
    return [...names.filter(isRefName), ...below.flat()];
  }

  async all(): Promise<Map<string, string>> {
    const loose = await Promise.all(
      (await this.namesBelow("refs")).map(async (name) => [name, await this.read(name)] as const),
    );
    const commits = new Map<string, string>();
    for (const [name, id] of new Map([...(await this.packed()), ...loose])) {
      const commit = id && (name.startsWith("refs/tags/") ? await this.commitBehind(id) : id);
      if (commit) commits.set(name, commit);
    }
    return commits;
  }

  private async commitBehind(id: string): Promise<string | undefined> {
    const object = await this.store.find(id);
    if (object?.type === "tag") return this.commitBehind(textOf(object.bytes).slice("object ".length).slice(0, 40));
    return object?.type === "commit" ? id : undefined;
  }

  move(given: string, from: string | undefined, to: string | undefined, reason: string): Promise<boolean> {
    return this.moves.add(async () => {
      if (to !== undefined && !isId(to)) throw badName(to);
      const name = given === "HEAD" ? (await this.resolve(given)).name : given;
      if (!isRefName(name)) throw badName(name);
      const isMoved = await withLock(this.storage, name, async () => {
        if ((await this.read(name)) !== from) return false;
        if (to === undefined) return this.delete(name);
        if (to === from) return true;
        // As in git, the record comes first, so that no crash leaves a move unrecorded.
        await this.record(name, `${from ?? NO_COMMIT} ${to}`, reason);
        await this.storage.write(name, bytesOf(`${to}\n`));
        return true;
      }).finally(() => this.moveCount++);
      return isMoved ?? false;
    });
  }

  /** The packed copy goes first, or a crash would bring an older value back. */
  private async delete(name: string): Promise<boolean> {
    const unpack = async () => {
      const records = textOf(await this.storage.read("packed-refs")).split(/(?<=\n)(?!\^)/);
      const kept = records.filter((record) => record.split(/[\r\n]/)[0]!.slice(41) !== name);
      await this.storage.write("packed-refs", bytesOf(kept.join("")));
      return true;
    };
    if ((await this.packed()).has(name) && !(await withLock(this.storage, "packed-refs", unpack))) return false;
    await this.storage.remove(name);
    await this.storage.remove(`logs/${name}`);
    return true;
  }

  private async record(name: string, ids: string, reason: string): Promise<void> {
    if (!/^(?:HEAD$|refs\/(?:heads|remotes|notes)\/)/.test(name)) return;
    const line = bytesOf(`${ids} ${await this.committerLine()}\t${reason.replace(/\s+/g, " ").trim()}\n`);
    for (const log of name === (await this.branch()) ? [name, "HEAD"] : [name]) {
      const path = `logs/${log}`;
      if (this.storage.append) await this.storage.append(path, line);
      else await this.storage.write(path, joinBytes([(await this.storage.read(path)) ?? new Uint8Array(), line]));
    }
  }

  async reflog(): Promise<{ commit: string; reason: string }[]> {
    // A line that a crash cut short has no end, and its reason could be mistaken for a shorter one.
    const lines = textOf(await this.storage.read("logs/HEAD"))
      .split("\n")
      .slice(0, -1);
    return lines.flatMap((line) => {
      const [, commit, reason = ""] = /^[0-9a-f]{40} ([0-9a-f]{40}) [^\t]*(?:\t(.*))?$/s.exec(line) ?? [];
      return commit && commit !== NO_COMMIT ? { commit, reason } : [];
    });
  }
}
