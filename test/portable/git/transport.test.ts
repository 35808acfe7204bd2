import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { diskStorage } from "../../../daemon/node/disk/disk-storage.js";
import { blobId, createRepository } from "../../../daemon/portable/git/open.js";
import { openRemote, requireAddressToSave } from "../../../daemon/portable/git/transport/index.js";
import { bareRemote } from "../../support/devices.js";
import { gitOverHttp, sendByFetch } from "../../support/git-servers.js";
import { folderWith } from "../../support/vault.js";

const MAIN = "refs/heads/main";
const idOf = (content) => blobId(Buffer.from(content));
const edits = (count, name = "tea") =>
  Array.from({ length: count }, (_, at) => ({ [`${name}.md`]: `${name} ${at}\n` }));

/** A real server. `commit` adds one commit for each set of files, on `from` or else on the branch's tip. */
async function server({ hasFilters = true, speaksV2 = true } = {}) {
  const bare = bareRemote();
  bare.git("config", "uploadpack.allowFilter", String(hasFilters));
  const { address, door } = await gitOverHttp(bare);
  door.speaksV2 = speaksV2;
  let seconds = 1_900_000_000;
  function commit(changes, from = bare.git("for-each-ref", "--format=%(objectname)", MAIN)) {
    const input = changes.flatMap((files, at) => [
      `commit ${MAIN}\ncommitter W <w@example.com> ${seconds++} +0000\ndata 0\n`,
      at === 0 && from ? `from ${from}\n` : "",
      ...Object.entries(files).flatMap(([path, content]) =>
        content === null
          ? `D ${path}\n`
          : [`M 644 inline ${path}\ndata ${Buffer.byteLength(content)}\n`, content, "\n"],
      ),
    ]);
    const options = { cwd: bare.root, env: bare.env, input: Buffer.concat(input.map((part) => Buffer.from(part))) };
    execFileSync("git", ["fast-import", "--quiet", "--force"], options);
    return bare.head();
  }
  return { ...bare, address, door, commit };
}

async function deviceOf({ address }, options = {}) {
  const folder = folderWith();
  const repository = await createRepository(diskStorage(folder.file(".git")), { now: () => new Date() });
  const line = { requests: [], replies: [], spoil: (reply) => reply };
  const send = async (request) => {
    line.requests.push(request);
    const reply = await line.spoil(await sendByFetch(request), request);
    line.replies.push(reply.body.length);
    return reply;
  };
  const open = (more) =>
    openRemote({ repository, send, address, token: () => undefined, holds: "partial", ...options, ...more });
  /** A content of `{ id }` names a blob without storing it. */
  async function commit(parent, files, firstParent = undefined) {
    const [changes, blobs] = [new Map(), new Map()];
    for (const [path, content] of Object.entries(files)) {
      changes.set(path, content === null ? undefined : { mode: "100644", id: content.id ?? idOf(content) });
      if (content && !content.id) blobs.set(idOf(content), Buffer.from(content));
    }
    return repository.graph.writeCommits(parent, [{ message: "Edit\n", edits: changes, firstParent }], blobs);
  }
  const lacks = async (content) => (await repository.objects.missing([idOf(content)])).length > 0;
  const depthOf = async (tip) => (await repository.graph.commitsBetween(undefined, tip)).length;
  return { ...folder, repository, line, open, remote: open(), commit, lacks, depthOf };
}

const SERVERS = [
  ["with filters", {}],
  ["with no filters", { hasFilters: false }],
  ["with no protocol v2", { speaksV2: false }],
];

describe.each(SERVERS)("a server %s", (_, kind) => {
  test("lists its branches and its default, and an empty one takes a first push", async () => {
    const host = await server(kind);
    const { remote, commit } = await deviceOf(host);
    expect([(await remote.listRefs()).branches.size, await remote.fetch(MAIN)]).toEqual([0, undefined]);

    const first = await commit(undefined, { "茶/绿茶.md": "龙井\n" });
    await remote.push(MAIN, first);

    expect(await remote.listRefs()).toEqual({ branches: new Map([[MAIN, first]]), defaultBranch: MAIN });
    expect(await remote.branchFor("refs/heads/master")).toBe(MAIN);
    expect(host.git("show", "main:茶/绿茶.md")).toBe("龙井");
  });

  test("gives a complete repository every object, so that git finds it sound", async () => {
    const host = await server(kind);
    const { remote, git, repository } = await deviceOf(host, { holds: "complete" });
    let at;
    for (const changes of [[...edits(60), { "a/b/film.mp4": randomBytes(1_100_000) }], edits(3, "a/coffee")]) {
      const tip = host.commit(changes);
      expect(await remote.fetch(MAIN)).toBe(tip);
      await repository.refs.move(MAIN, at, (at = tip), "sync");
      git("fsck", "--full", "--strict");
    }
    expect(git("rev-list", "--count", "main")).toBe("64");
    expect(remote.bytesFetched).toBeLessThan(1_200_000);
  });

  test("gives a partial repository recent commits, then what is new, and takes its push", async () => {
    const host = await server(kind);
    const { remote, depthOf, commit, repository } = await deviceOf(host, { allowsUnfiltered: true });
    host.commit(edits(70));
    const depth = await depthOf(await remote.fetch(MAIN));
    expect(depth).toBe(Object.keys(kind).length === 0 ? 50 : 1);

    const tip = host.commit(edits(60, "coffee"));
    await remote.fetch(MAIN);
    expect([await depthOf(tip), await remote.fetchSmallBlobs(tip)]).toEqual([depth + 60, new Set()]);
    expect(await repository.objects.missing([idOf("tea 69\n"), idOf("coffee 59\n")])).toEqual([]);

    await remote.push(MAIN, await commit(tip, { "new.md": "From the phone.\n" }));
    expect(host.git("show", "main:new.md")).toBe("From the phone.");
    host.git("fsck", "--full", "--strict");
    expect([await remote.deepen(tip, 5), await depthOf(tip)]).toEqual([true, depth + 65]);
  });
});

test.each(SERVERS.slice(1))("a server %s is not fetched from unasked, and its size is estimated", async (_, kind) => {
  const host = await server(kind);
  host.commit([Object.fromEntries([..."abcdefghij"].map((name) => [`${name}.jpg`, randomBytes(200_000)]))]);
  host.git("repack", "-adq");
  const { remote } = await deviceOf(host);

  const failure = await remote.fetch(MAIN).catch((error) => error);

  expect([failure.kind, failure.message]).toEqual(["unfiltered", expect.stringContaining("roughly 2 MB")]);
  expect(remote.bytesFetched).toBeLessThan(5000);
});

test("large files stay on the server until they are read, and a moved small one is not taken for large", async () => {
  const host = await server();
  const [film, other, photo] = [randomBytes(1_500_000), randomBytes(1_048_577), randomBytes(1_048_576)];
  const first = host.commit([{ "a/film.mp4": film, "a/x.md": "Same.\n", "b/x.md": "Same.\n", "c/old.md": "Old.\n" }]);
  const { remote, lacks, repository } = await deviceOf(host);
  await remote.fetch(MAIN);

  const ids = [film, "Same.\n"].map(idOf);
  expect(await remote.fetchSmallBlobs(first, { ids })).toEqual(new Set([idOf(film)]));
  expect([await lacks("Same.\n"), await lacks("Old.\n")]).toEqual([false, true]);

  const tip = host.commit([{ "c/old.md": null, "moved.md": "Old.\n", "other.mp4": other, "photo.jpg": photo }]);
  await remote.fetch(MAIN);
  expect(await remote.fetchSmallBlobs(tip, { since: first })).toEqual(new Set([film, other].map(idOf)));
  expect(remote.bytesFetched).toBeLessThan(1_100_000);

  const read = await repository.objects.readBlobs([idOf(film)]);
  expect(film.equals(read.get(idOf(film)))).toBe(true);
});

test("one edited note among 10,000 in one folder costs a few kilobytes, even from a server with bitmaps", async () => {
  const host = await server();
  const notes = Array.from({ length: 10_000 }, (_, at) => [`Note ${at}.md`, `Note ${at}.\n`]);
  host.commit([Object.fromEntries(notes)]);
  const { remote, open, lacks } = await deviceOf(host);
  await remote.fetchSmallBlobs(await remote.fetch(MAIN), { ids: [idOf("Note 7.\n")] });
  host.commit([{ "Note 7.md": "Edited.\n" }]);
  host.git("repack", "-adfbq");

  const next = open();
  await next.fetchSmallBlobs(await next.fetch(MAIN), { ids: [idOf("Edited.\n")] });

  expect([await lacks("Edited.\n"), await lacks("Note 8.\n")]).toEqual([false, true]);
  expect(next.bytesFetched).toBeLessThan(5000);
});

test("many files go up and come down in pieces of bounded size", async () => {
  const host = await server();
  const photos = Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`${at}.jpg`, randomBytes(600_000)]));
  const sender = await deviceOf(host);
  const tip = await sender.commit(await sender.commit(undefined, photos), { "tea.md": "Tea.\n" });
  await sender.remote.push(MAIN, tip);
  const { remote, line, lacks } = await deviceOf(host);

  expect(await remote.fetchSmallBlobs(await remote.fetch(MAIN))).toEqual(new Set());

  expect([host.git("for-each-ref", "--format=%(refname)"), host.head()]).toEqual([MAIN, tip]);
  host.git("fsck", "--full", "--strict");
  expect(await lacks(photos["11.jpg"])).toBe(false);
  const uploads = sender.line.requests.map(({ body }) => body?.length ?? 0);
  expect(Math.max(...uploads, ...line.replies)).toBeLessThan(4_100_000);
});

test("a push sends no blob that the remote has, whether or not it is here", async () => {
  const host = await server();
  const [film, photo] = [randomBytes(1_100_000), randomBytes(50_000)];
  const tip = host.commit([{ "a/film.mp4": film, "a/photo.jpg": photo }]);
  const { remote, commit, line } = await deviceOf(host);
  await remote.fetchSmallBlobs(await remote.fetch(MAIN));

  const moves = { "a/film.mp4": null, "a/photo.jpg": null, "film.mp4": { id: idOf(film) }, "photo.jpg": photo };
  await remote.push(MAIN, await commit(tip, moves));

  expect(host.git("ls-tree", "-r", "--name-only", "main")).toBe("film.mp4\nphoto.jpg");
  expect(line.requests.at(-1).body.length).toBeLessThan(1000);
});

test("a history that was replaced comes shallow, and is deepened to find the merge base", async () => {
  const host = await server();
  const base = host.commit(edits(10));
  const old = host.commit(edits(60, "old"));
  const { remote, depthOf } = await deviceOf(host);
  await remote.fetch(MAIN);
  const tip = host.commit(edits(70, "new"), base);

  expect([await remote.fetch(MAIN), await depthOf(tip)]).toEqual([tip, 50]);
  expect(await remote.findMergeBase(old, tip)).toBe(base);
});

test("a history is deepened although the server has dropped the one that it replaced", async () => {
  const host = await server();
  const base = host.commit(edits(1));
  const old = host.commit(edits(55, "old"));
  const { remote, depthOf } = await deviceOf(host);
  await remote.fetch(MAIN);
  const tip = host.commit(edits(55, "new"), base);
  host.git("gc", "--quiet", "--prune=now");
  await remote.fetch(MAIN);

  expect([await remote.findMergeBase(old, tip), await depthOf(tip)]).toEqual([undefined, 56]);
});

test("a device with a history of its own joins without fetching the remote's whole history", async () => {
  const host = await server();
  host.commit(edits(70));
  const { remote, commit, depthOf, repository } = await deviceOf(host);
  const own = await commit(undefined, { "own.md": "Mine.\n" });
  await repository.refs.move(MAIN, undefined, own, "commit");

  const tip = await remote.fetch(MAIN);
  expect([await remote.findMergeBase(own, tip), await depthOf(tip)]).toEqual([undefined, 50]);

  await remote.push(MAIN, await commit(tip, { "own.md": "Mine.\n" }, own));
  expect(host.git("rev-list", "--count", "main")).toBe("72");
});

test.each(["complete", "partial"])("a %s fetch that is cut at any reply is finished by the next", async (holds) => {
  const host = await server();
  const tip = host.commit(edits(55));
  for (let cutAt = 1; ; cutAt++) {
    const { open, line, git, lacks, depthOf } = await deviceOf(host, { holds });
    const fetchAll = (remote = open()) => remote.fetch(MAIN).then((commit) => remote.fetchSmallBlobs(commit));
    line.spoil = (reply) =>
      line.requests.length === cutAt ? { ...reply, body: reply.body.slice(0, -4 - cutAt) } : reply;
    const failure = await fetchAll().then(
      () => undefined,
      (error) => error,
    );
    if (!failure) return void expect(cutAt).toBe(5);
    expect(failure.kind).toBe("unreachable");
    if (holds === "complete") git("fsck", "--full");

    await fetchAll();
    expect([await depthOf(tip), await lacks("tea 54\n"), await lacks("tea 9\n")]).toEqual(
      holds === "complete" ? [55, false, false] : [50, false, true],
    );
  }
});

test("a push never forces, and tells a lost race from a refusal", async () => {
  const host = await server();
  const first = host.commit(edits(1));
  const { remote, commit, line } = await deviceOf(host);
  await remote.fetch(MAIN);
  const ours = await commit(first, { "ours.md": "Ours.\n" });
  const theirs = host.commit(edits(1, "theirs"));
  await expect(remote.push(MAIN, ours)).rejects.toMatchObject({ kind: "moved" });
  await remote.fetch(MAIN);
  await expect(remote.push(MAIN, ours)).rejects.toMatchObject({ kind: "moved" });

  let racing;
  line.spoil = (reply) => ((racing ??= host.commit(edits(1, "racing"))), reply);
  await expect(remote.push(MAIN, await commit(theirs, { "ours.md": "Ours.\n" }))).rejects.toMatchObject({
    kind: "moved",
  });

  writeFileSync(host.file("hooks/pre-receive"), "#!/bin/sh\necho No pushes today.\nexit 1\n", { mode: 0o755 });
  const refused = remote.push(MAIN, await commit(await remote.fetch(MAIN), { "ours.md": "Ours.\n" }));
  await expect(refused).rejects.toMatchObject({ kind: "refused", message: expect.stringContaining("No pushes today") });
  expect(host.head()).toBe(racing);
});

test("a shallow history is not pushed to a remote that lacks its start", async () => {
  const [host, empty] = [await server(), await server()];
  host.commit(edits(55));
  const { remote, open } = await deviceOf(host);
  const pushing = open({ address: empty.address }).push(MAIN, await remote.fetch(MAIN));
  await expect(pushing).rejects.toMatchObject({ kind: "refused", message: expect.stringContaining("from a computer") });
});

test("the token signs in, under the address's user name if it has one, and a wrong one says so", async () => {
  const host = await server();
  const tip = host.commit(edits(1));
  const { open, line } = await deviceOf(host);
  const fetchWith = (token, address = host.address) => open({ address, token: () => token }).fetch(MAIN);
  host.door.login = "oauth2:right-token";

  await expect(fetchWith(undefined)).rejects.toMatchObject({
    kind: "sign-in",
    message: expect.stringContaining("wants a token"),
  });
  await expect(fetchWith("wrong-token")).rejects.toThrow("wrong or has expired");
  await expect(fetchWith("right-token", `${host.address}x`)).rejects.toThrow("no such repository");
  expect(await fetchWith("right-token")).toBe(tip);
  host.door.login = "li@x:right-token";
  expect(await fetchWith("right-token", host.address.replace("//", "//li%40x@"))).toBe(tip);
  expect(line.requests.map(({ url }) => url).join()).not.toMatch(/token|@/);

  line.spoil = () => Promise.reject(new Error("failed with right-token"));
  await expect(fetchWith("right-token")).rejects.toMatchObject({ message: "failed with [redacted]" });
});

test("an address that cannot be used says why, and nothing is sent", async () => {
  const send = vi.fn();
  const { open } = await deviceOf({ address: "https://git.test/notes.git" }, { send });
  for (const address of ["git@git.test:me/notes.git", "ssh://git@git.test/notes"]) {
    expect(() => open({ address })).toThrow("SSH address");
  }
  expect(() => open({ address: "/srv/notes.git" })).toThrow("not a repository's web address");
  await expect(open({ address: "http://git.test/notes", token: () => "t" }).listRefs()).rejects.toThrow("Use https://");
  for (const login of ["me:secret", "ghp_secret"]) {
    expect(() => requireAddressToSave(`https://${login}@git.test/notes`)).toThrow("holds a password or token");
  }
  expect(send).not.toHaveBeenCalled();
});

test("a web page is not taken for an empty remote, and a silent server does not hold sync up", async () => {
  const { open } = await deviceOf({ address: "https://git.test/notes.git" });
  const page = { status: 200, headers: { "content-type": "text/html" }, body: Buffer.from("<p>Sign in") };
  await expect(open({ send: async () => page }).fetch(MAIN)).rejects.toMatchObject({ kind: "not-git" });

  const stop = new AbortController();
  const stopped = open({ send: () => (stop.abort(), new Promise(() => undefined)), signal: stop.signal }).listRefs();
  await expect(stopped).rejects.toThrow("stopped");

  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const silent = open({ send: () => new Promise(() => undefined) }).listRefs();
  await Promise.all([expect(silent).rejects.toThrow("within 45 seconds"), vi.advanceTimersByTimeAsync(45_000)]);
});
