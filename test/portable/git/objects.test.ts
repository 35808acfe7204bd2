import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { diskStorage } from "../../../daemon/node/disk/disk-storage.js";
import { VaultFolder } from "../../../daemon/node/disk/vault-folder.js";
import { Repository } from "../../../daemon/node/git/repository.js";
import { gitGraph } from "../../../daemon/node/git/sync/git-graph.js";
import { blobId, createRepository, openRepository } from "../../../daemon/portable/git/open.js";
import { builtInOn, emptyRepository, gitBytes, plainStorage, randomHistory } from "../../support/random-history.js";
import { folderWith, TODAY } from "../../support/vault.js";

const MAIN = "refs/heads/main";
const bytes = (text) => new TextEncoder().encode(text);
const textOf = (content) => new TextDecoder().decode(content);
const packsIn = (folder) => readdirSync(folder.file(".git/objects/pack")).filter((name) => name.endsWith(".idx"));
const expectClean = (folder) => expect(folder.git("fsck", "--strict", "--full", "--no-dangling")).toBe("");

const graphWithGit = async ({ root, env }) => gitGraph(await Repository.find(new VaultFolder(root), env));

async function created(storageOf = diskStorage) {
  const folder = folderWith();
  return { folder, repository: await createRepository(storageOf(folder.file(".git")), { now: () => TODAY }) };
}

/** Commits files, where undefined is a deletion. */
async function commit({ graph, refs }, files) {
  const contents = Object.entries(files).map(([path, text]) => [path, text === undefined ? text : bytes(text)]);
  const edits = new Map(contents.map(([path, content]) => [path, content && { mode: "100644", id: blobId(content) }]));
  const blobs = new Map(contents.flatMap(([, content]) => (content ? [[blobId(content), content]] : [])));
  const head = await refs.read(MAIN);
  const id = await graph.writeCommits(head, [{ message: "Edit\n", edits }], blobs);
  expect(await refs.move(MAIN, head, id, "notewell")).toBe(true);
  return id;
}

describe("reading what git wrote", () => {
  test.each([
    [1, "loose objects", diskStorage],
    [2, "deltas", diskStorage],
    [3, "deltas", plainStorage],
  ])("history %i, in %s, reads as it does with git", async (seed, form, storageOf) => {
    const folder = randomHistory(seed);
    if (form === "deltas") folder.git("gc", "--quiet", "--aggressive");
    else {
      const [index] = packsIn(folder);
      const pack = readFileSync(folder.file(`.git/objects/pack/${index.replace(".idx", ".pack")}`));
      folder.remove(".git/objects/pack");
      gitBytes(folder, ["unpack-objects", "-q"], pack);
    }
    const { graph, objects } = await builtInOn(folder, storageOf, { cacheBytes: 20_000 });
    const withGit = await graphWithGit(folder);

    const steps = await graph.stepsOf(folder.commits, "with renames");
    expect(steps).toEqual(await withGit.stepsOf(folder.commits, "with renames"));
    expect(steps.some(({ renames }) => renames.size > 0)).toBe(true);
    for (let round = 0; round < 8; round++) {
      const [a, b] = [folder.pick(folder.commits), folder.pick(folder.commits)];
      const { paths: changed, renames } = await withGit.changesBetween(a, b, "with renames");
      expect(await graph.changesBetween(a, b, "with renames")).toEqual({ paths: changed, renames });
      expect(await graph.commitsBetween(a, b)).toEqual(await withGit.commitsBetween(a, b));
      expect(await graph.mergeBase(a, b)).toBe(await withGit.mergeBase(a, b));
      const paths = ["a", "陶窑/", "first.md"].slice(round % 4);
      expect(await graph.entriesIn(a, ...paths)).toEqual(await withGit.entriesIn(a, ...paths));
    }
    const files = await graph.entriesIn(folder.git("rev-parse", "HEAD"));
    const blobs = await objects.readBlobs([...files.values()].map(({ id }) => id));
    for (const [path, { id }] of files) expect(textOf(blobs.get(id))).toBe(folder.read(path));
  });

  test("packed refs, tags, signatures, submodules and names that are not UTF-8 survive a commit", async () => {
    const folder = emptyRepository();
    const run = (args, input) => gitBytes(folder, args, input).toString().trim();
    const blob = run(["hash-object", "-w", "--stdin"], "Tea\n");
    const inner = run(["mktree"], Buffer.from(`100644 blob ${blob}\tcaf\xe9.md\n`, "latin1"));
    const tree = run(["mktree"], `040000 tree ${inner}\t陶\n160000 commit ${"1".repeat(40)}\tmodule\n`);
    const person = "A <a@example.com> 1900000000 -0330";
    const signature = `gpgsig -----BEGIN PGP SIGNATURE-----\n \n parent ${blob}\n -----END PGP SIGNATURE-----`;
    const raw = `tree ${tree}\nauthor ${person}\ncommitter ${person}\n${signature}\n\nSigned\n`;
    const first = run(["hash-object", "-w", "-t", "commit", "--stdin"], raw);
    folder.git("update-ref", MAIN, first);
    folder.git("tag", "--annotate", "--message=One", "one");
    folder.git("tag", "two");
    folder.git("pack-refs", "--all");
    const repository = await builtInOn(folder);
    const withGit = await graphWithGit(folder);

    expect(await repository.objects.readCommit(first)).toMatchObject({
      parents: [],
      message: "Signed\n",
      author: { offsetMinutes: -210 },
    });
    expect([...(await repository.refs.all()).values()]).toEqual([first, first, first]);
    const entries = await repository.graph.entriesIn(first);
    expect(entries).toEqual(await withGit.entriesIn(first));

    const odd = [...entries.keys()].at(-1);
    const second = await commit(repository, { [odd]: "Coffee\n", "陶/b.md": "B\n" });
    expect([...(await withGit.entriesIn(second)).keys()]).toEqual(["module", "陶/b.md", odd]);
    expect(await repository.refs.move("refs/tags/one", folder.git("rev-parse", "one"), undefined, "")).toBe(true);
    expect(folder.git("show-ref", "--dereference", "--tags")).toBe(`${first} refs/tags/two`);
    expectClean(folder);
  });

  test("it notices that git has packed or pruned objects meanwhile", async () => {
    const { folder, repository } = await created();
    const first = await commit(repository, { "a.md": "A\n" });
    const [unused] = await repository.objects.writeBlobs([bytes("Later\n")]);
    folder.git("gc", "--quiet", "--prune=now");

    expect((await repository.graph.entriesIn(first)).size).toBe(1);
    expect(await repository.objects.missing([unused, first])).toEqual([unused]);
    await commit(repository, { "b.md": "Later\n" });
    expectClean(folder);
  });

  test.each([
    ["objectformat=sha256", (folder) => folder.git("init", "--quiet", "--object-format=sha256", "other")],
    ["refstorage=reftable", (folder) => folder.write("other/.git/config", "[extensions]\n\trefStorage = reftable\n")],
    ["alternates", (folder) => folder.write("other/.git/objects/info/alternates", "../../elsewhere\n")],
  ])("it refuses a repository with %s", async (feature, make) => {
    const folder = folderWith();
    expect(await openRepository(diskStorage(folder.file("other/.git")), {})).toBeUndefined();
    make(folder);
    folder.write("other/.git/HEAD", `ref: ${MAIN}\n`);
    await expect(openRepository(diskStorage(folder.file("other/.git")), {})).rejects.toThrow(feature);
  });

  test("a changed byte or an emptied branch is reported, and never passed on", async () => {
    const { folder, repository } = await created();
    const [id] = await repository.objects.writeBlobs([bytes("Green tea, no sugar.\n")]);
    const file = folder.file(`.git/objects/pack/${packsIn(folder)[0].replace(".idx", ".pack")}`);
    const pack = readFileSync(file);
    for (let at = 12; at < pack.length - 20; at++) {
      writeFileSync(file, pack.with(at, pack[at] ^ 4));
      const read = await (
        await builtInOn(folder)
      ).objects
        .readBlobs([id])
        .then((blobs) => textOf(blobs.get(id)), String);
      expect(read).toMatch(/damaged|^Green tea, no sugar.\n$/);
    }
    folder.write(`.git/${MAIN}`, "");
    await expect(repository.head()).rejects.toThrow("damaged");
  });
});

describe("writing", () => {
  test("replaying a history gives the trees that git made, and git finds it clean", async () => {
    const source = randomHistory(4);
    const from = await builtInOn(source);
    const { folder, repository } = await created(plainStorage);
    const line = source.git("rev-list", "--first-parent", "--reverse", "HEAD").split("\n");
    const commits = [];
    for (const [at, id] of line.entries()) {
      const { paths } = await from.graph.changesBetween(line[at - 1], id);
      commits.push({ message: id, edits: new Map([...paths].map(([path, { after }]) => [path, after])) });
    }
    const ids = commits.flatMap(({ edits }) => [...edits.values()].flatMap((entry) => entry?.id ?? []));
    const last = await repository.graph.writeCommits(undefined, commits, await from.objects.readBlobs(ids));
    await repository.refs.move(MAIN, undefined, last, "notewell");

    expect(folder.git("log", "--format=%T")).toBe(source.git("log", "--first-parent", "--format=%T"));
    expectClean(folder);
  });

  test("a file and a folder replace each other, and a path into .git is refused", async () => {
    const { folder, repository } = await created();
    await commit(repository, { a: "1", "b/c": "2", "d/e/f": "3", "a.md": "", "a-b": "4" });
    await commit(repository, {
      "a/x": "1",
      a: undefined,
      b: "2",
      "b/c": undefined,
      "d/e/f": undefined,
      "a.md/no": undefined,
    });
    expect(folder.git("ls-tree", "-r", "-t", "--name-only", "HEAD").split("\n")).toEqual([
      "a-b",
      "a.md",
      "a",
      "a/x",
      "b",
    ]);
    await expect(commit(repository, { "x/.GIT/config": "" })).rejects.toThrow("cannot hold");
    await commit(repository, { a: undefined, "a.md": undefined, "a-b": undefined, b: undefined });
    expectClean(folder);
  });

  test.each([diskStorage, plainStorage])(
    "a ref moves only from where it is, and not under git's lock",
    async (storageOf) => {
      const { folder, repository } = await created(storageOf);
      const first = await commit(repository, { "a.md": "A\n" });
      await repository.config.set("user.name", "Mei 梅");
      await repository.config.set("user.email", "mei@example.com");
      const second = await commit(repository, { "a.md": "B\n" });

      expect(await repository.refs.move(MAIN, first, first, "late")).toBe(false);
      folder.write(`.git/${MAIN}.lock`, "");
      expect(await repository.refs.move(MAIN, second, first, "locked")).toBe(false);
      folder.remove(`.git/${MAIN}.lock`);
      await expect(repository.refs.move("refs/../config", undefined, first, "")).rejects.toThrow("cannot hold");

      expect(folder.git("log", "--walk-reflogs", "--format=%gs, %an %ae %at", "HEAD").split("\n")).toEqual([
        `notewell, Mei 梅 mei@example.com ${TODAY.getTime() / 1000}`,
        `notewell, Notewell notewell@localhost ${TODAY.getTime() / 1000}`,
      ]);
      expect(await repository.refs.reflog()).toEqual([first, second].map((id) => ({ commit: id, reason: "notewell" })));
      expect(folder.git("config", "core.autocrlf")).toBe("false");
      await repository.config.set("remote.my.origin.url", "https://example.com/a b#c.git");
      expect(folder.git("config", "remote.my.origin.url")).toBe("https://example.com/a b#c.git");
      expect(await repository.config.subsections("remote")).toEqual(["my.origin"]);
    },
  );

  test("a small change to a large folder is stored as a small change", async () => {
    const { folder, repository } = await created(plainStorage);
    const first = await commit(
      repository,
      Object.fromEntries(Array.from({ length: 1000 }, (_, at) => [`n${at}.md`, `${at}`])),
    );
    const stored = () => Number(/size-pack: (\d+)/.exec(folder.git("count-objects", "-v"))[1]);
    const before = stored();
    for (let at = 0; at < 26; at++) {
      await commit(repository, { [`n${at * 37}.md`]: at % 2 ? undefined : "Edited", [`m${at}.md`]: "New" });
    }
    await repository.objects.compact();

    // Whole copies of the folder would take about 600 kB.
    expect(stored() - before).toBeLessThan(100);
    expectClean(folder);
    const reopened = await builtInOn(folder, plainStorage);
    expect((await reopened.graph.changesBetween(first, await reopened.head())).paths.size).toBe(52);
  });
});

describe("packs", () => {
  test("a thin pack is completed, a broken one is refused, and git accepts ours", async () => {
    const source = randomHistory(5);
    const packed = (range) =>
      gitBytes(source, ["pack-objects", "--revs", "--thin", "--delta-base-offset", "--stdout", "-q"], range);
    const [older, newer] = [packed("HEAD~8\n"), packed("HEAD\n^HEAD~8\n")];
    const { folder, repository } = await created(plainStorage);
    const { objects, refs } = repository;

    await expect(objects.addPack(newer)).rejects.toThrow("incomplete or damaged");
    await expect(objects.addPack(older.subarray(0, -1))).rejects.toThrow("incomplete or damaged");
    const ids = [...(await objects.addPack(older)), ...(await objects.addPack(newer))];
    await refs.move(MAIN, undefined, source.git("rev-parse", "HEAD"), "notewell sync");

    expect(new Set(ids)).toEqual(new Set(source.git("rev-list", "--objects", "--no-object-names", "HEAD").split("\n")));
    expectClean(folder);
    gitBytes(emptyRepository(), ["index-pack", "--stdin", "--strict"], await objects.packOf(ids));
  });

  test("joining packs loses nothing, wherever the app is killed", async () => {
    const files = new Map();
    const inMemory = (held, beforeWrite = () => {}) => ({
      read: async (path) => held.get(path),
      write: async (path, content) => (beforeWrite(), void held.set(path, content)),
      remove: async (path) => (beforeWrite(), void held.delete(path)),
      list: async (at) => ({
        files: [...held.keys()].filter((path) => path.startsWith(`${at}/`)).map((path) => path.slice(at.length + 1)),
        folders: [],
      }),
    });
    const { objects } = await createRepository(inMemory(files), { now: () => TODAY });
    const ids = [];
    for (let at = 0; at < 15; at++) ids.push(...(await objects.writeBlobs([bytes(`Note ${at}`)])));

    for (let lasts = 0, isDone = false; !isDone; lasts++) {
      const held = new Map(files);
      let left = lasts;
      const dying = inMemory(held, () => {
        if (left-- <= 0) throw new Error("killed");
      });
      isDone = await (await openRepository(dying, {})).objects.compact().then(
        () => true,
        () => false,
      );
      const after = (await openRepository(inMemory(held), {})).objects;
      await after.compact();
      expect([...(await after.readBlobs(ids)).values()].map(textOf)).toEqual(ids.map((_, at) => `Note ${at}`));
      if (isDone) expect([...held.keys()].filter((path) => path.startsWith("objects/pack/"))).toHaveLength(2);
    }
  });

  test("a shallow clone with no blobs stops at its edge, and fetches only notes that may be renames", async () => {
    const source = emptyRepository();
    const text = Array.from({ length: 20 }, (_, at) => `Line ${at}\n`).join("");
    const save = (files) => {
      for (const [path, content] of Object.entries(files)) {
        if (content) source.write(path, content);
        else source.remove(path);
      }
      source.git("add", "--all");
      source.git("commit", "--quiet", "--message=Edit");
    };
    save({ "kept.md": "Kept\n" });
    save({ "old.md": text, "film.mp4": "Film\n" });
    save({ "old.md": "", "new.md": `${text}More\n`, "film.mp4": "", "kept.md": "Edited\n" });
    source.git("config", "uploadpack.allowFilter", "true");
    const folder = folderWith();
    folder.git(
      "clone",
      "--quiet",
      "--no-checkout",
      "--depth=2",
      "--filter=blob:none",
      pathToFileURL(source.root).href,
      ".",
    );
    const repository = await builtInOn(folder, plainStorage);
    const { graph, objects } = repository;
    const [edge, head] = await graph.commitsBetween(undefined, await repository.head());
    expect([edge, head]).toEqual(source.git("rev-parse", "HEAD~", "HEAD").split("\n"));
    await expect(objects.readBlobs([blobId(bytes(text))])).rejects.toThrow("not on this device");

    const asked = [];
    objects.fetchMissing = async (ids) => {
      asked.push(...ids);
      await objects.addPack(gitBytes(source, ["pack-objects", "--stdout", "-q"], `${ids.join("\n")}\n`));
    };
    expect(await graph.likelyRenames((await graph.changesBetween(edge, head)).paths)).toEqual(new Map());
    expect(asked).toEqual([]);
    expect((await graph.changesBetween(edge, head, "with renames")).renames).toEqual(new Map([["old.md", "new.md"]]));
    expect(asked).toEqual([text, `${text}More\n`].map((each) => blobId(bytes(each))));
    expectClean(folder);
  });
});
