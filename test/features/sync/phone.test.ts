import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bareRemote, cloneOf, deviceOn, everythingIn, filesOf, MEMORY, pushFrom } from "../../support/devices.js";
import { gitOverHttp } from "../../support/git-servers.js";
import { joined, NOTES, publishedVault, SETTINGS, SYNCED } from "../../support/published-vault.js";
import { phoneWith, servedWithFilters } from "../../support/synced-phone.js";

const runnerOn = async (device) => (await device.status({})).sync.runner;

test("a new phone takes the vault as it is, sends nothing of its set-up, and is not the runner", async () => {
  const { remote, laptop, phone } = await joined();

  expect(remote.head()).toBe(laptop.head());
  expect(filesOf(phone)).toEqual(filesOf(laptop));
  expect(await runnerOn(phone)).toMatchObject({ isThisDevice: false });
  await phone["sync/runner"]({});
  expect(await runnerOn(phone)).toMatchObject({ isThisDevice: true });
});

test("a phone that joins keeps its notes, captures and memories, under the vault's own folder and privacy", async () => {
  const settings = "format: 1\nfolder: Garden\nprivateFolders: [Journal]\n";
  const { laptop, address } = await publishedVault({ ...NOTES, [SETTINGS]: settings, "Journal/May.md": "Mine.\n" });
  await laptop.remember({ text: "The kiln is electric" });
  await laptop.sync();
  const phone = await phoneWith({ ...NOTES, "Shopping.md": "Rice.\n" });
  const { change } = await phone.capture({ text: "Glaze with wood ash." });
  await phone.remember({ text: "The wheel wobbles" });
  phone.write("Kilns.md", "Fire slowly.\nCool slowly.\n");

  expect(await phone["sync/remote"]({ address })).toMatchObject(SYNCED);
  expect(await laptop.sync()).toMatchObject(SYNCED);

  const files = filesOf(laptop);
  expect(filesOf(phone)).toEqual(files);
  expect(files).toMatchObject({ ...NOTES, "Shopping.md": "Rice.\n", "Kilns.md": "Fire slowly.\nCool slowly.\n" });
  expect(Object.keys(files).filter((path) => /^Notewell\/|Skills\/|conflict/.test(path))).toEqual([]);
  expect(files["Garden/Memory/MEMORY.md"]).toMatch(/kiln is electric[^]*wheel wobbles/);
  expect(await laptop.paths("wood ash")).toEqual([expect.stringMatching(/^Garden\//)]);
  expect([phone.read(SETTINGS), laptop.read(SETTINGS)]).toEqual([settings, settings]);
  expect((await laptop.log({})).changes.map(({ id }) => id)).toContain(change);
  expect(await runnerOn(laptop)).toMatchObject({ isThisDevice: true });
});

test("a note that differs when a phone joins keeps both texts, and one that the phone deleted stays", async () => {
  const { address } = await publishedVault();
  const phone = await phoneWith({ ...NOTES, "Tea.md": "Black.\n" });
  phone.remove("Kilns.md");

  const { state, conflicts } = await phone["sync/remote"]({ address });

  expect(state).toBe("synced");
  expect(filesOf(phone)).toMatchObject(NOTES);
  expect(conflicts.map(phone.read)).toEqual(["Black.\n"]);
  expect((await phone["sync/conflicts"]()).conflicts).toMatchObject([{ second: { isThisDevice: true } }]);
});

test.each([[{}], [{ "README.md": "# notes\n" }]])(
  "a phone sets up a remote that holds only %j, and is the runner",
  async (files) => {
    const remote = bareRemote();
    for (const [path, text] of Object.entries(files)) {
      const site = cloneOf(remote.root);
      site.write(path, text);
      pushFrom(site, "origin", "HEAD:main");
    }
    const phone = await phoneWith(NOTES);

    expect(await phone["sync/remote"]({ address: (await servedWithFilters(remote)).address })).toMatchObject(SYNCED);
    const laptop = deviceOn(cloneOf(remote.root));
    await laptop.remember({ text: "The kiln is electric" });
    await laptop.sync();
    expect(await phone.sync()).toMatchObject({ ...SYNCED, received: [MEMORY] });

    expect(filesOf(laptop)).toEqual({ ...filesOf(phone), ...NOTES, ...files });
    expect(await runnerOn(phone)).toMatchObject({ isThisDevice: true });
    expect(await runnerOn(laptop)).toMatchObject({ isThisDevice: false });
  },
);

test("a phone asks before it joins a repository that is no vault", async () => {
  const remote = bareRemote();
  const site = cloneOf(remote.root);
  site.write("index.html", "<p>Hello</p>");
  pushFrom(site, "origin", "HEAD:main");
  const phone = await phoneWith(NOTES);

  const paused = await phone["sync/remote"]({ address: (await servedWithFilters(remote)).address });

  expect(paused).toMatchObject({ state: "paused", asks: "histories" });
  expect(paused.reason).not.toContain("notewell sync");
  expect(remote.head()).toBe(site.git("rev-parse", "HEAD"));
  expect(await phone.sync({ mergeHistories: true })).toMatchObject(SYNCED);
  expect(remote.git("ls-tree", "--name-only", "main").split("\n")).toEqual(
    expect.arrayContaining(["index.html", "Tea.md"]),
  );
});

test("a large file is neither fetched nor taken for deleted, and comes when it is asked for", async () => {
  const [film, essay] = [randomBytes(1_500_000), "Long. ".repeat(200_000)];
  const { remote, laptop, address } = await publishedVault();
  for (const [path, content] of Object.entries({ "film.mp4": film, "Essay.md": essay, "icon.png": "small" })) {
    laptop.write(path, content);
  }
  await laptop.sync();
  const phone = await phoneWith();

  expect(await phone["sync/remote"]({ address })).toMatchObject({ ...SYNCED, largeFiles: ["film.mp4"] });
  phone.write("Tea.md", "Oolong.\n");
  expect(await phone.sync()).toMatchObject({ ...SYNCED, sent: 1 });

  expect(phone.bytes).toBeLessThan(200_000);
  expect(["film.mp4", "Essay.md", "icon.png"].map(phone.exists)).toEqual([false, true, true]);
  expect(remote.git("cat-file", "-s", "main:film.mp4")).toBe("1500000");
  expect(await phone["sync/fetch"]({ path: "film.mp4" })).not.toHaveProperty("largeFiles");
  expect(readFileSync(phone.file("film.mp4")).equals(film)).toBe(true);
  await expect(phone["sync/fetch"]({ path: "other.mp4" })).rejects.toThrow("not among the files");
});

test("one edited note costs a small part of what the vault did", async () => {
  const many = Array.from({ length: 200 }, (_, at) => [`Notes/${at}.md`, randomBytes(600).toString("hex")]);
  const { laptop, phone } = await joined(Object.fromEntries(many));
  expect(phone.bytes).toBeGreaterThan(120_000);
  laptop.write("Notes/7.md", "Rewritten.\n");
  await laptop.sync();
  phone.bytes = 0;

  expect(await phone.sync()).toMatchObject({ ...SYNCED, received: ["Notes/7.md"] });

  expect(phone.bytes).toBeLessThan(12_000);
});

test("a server that allows no filters is asked for nothing large until the user agrees", async () => {
  const { address } = await publishedVault({ ...NOTES, "Noise.md": randomBytes(100_000).toString("hex") }, gitOverHttp);
  const phone = await phoneWith();

  expect(await phone["sync/remote"]({ address })).toMatchObject({ state: "paused", asks: "large-download" });
  expect(phone.bytes).toBeLessThan(10_000);
  expect(await phone.sync({ allowLargeDownload: true })).toMatchObject(SYNCED);
  expect(filesOf(phone)).toMatchObject(NOTES);
});

test("an expired token says so, a new one works at once, and neither enters the vault", async () => {
  const { remote, address, door } = await publishedVault();
  const phone = await phoneWith({ "Shopping.md": "Rice.\n" });
  door.login = "oauth2:firstsecret";
  await expect(phone["sync/remote"]({ address })).rejects.toThrow("token");
  await phone.device.setSyncToken(address, "firstsecret");
  expect(await phone["sync/remote"]({ address })).toMatchObject(SYNCED);

  door.login = "oauth2:secondsecret";
  const paused = { state: "paused", asks: "sign-in", reason: expect.stringContaining("wrong or has expired") };
  expect(await phone.sync()).toMatchObject(paused);
  expect((await phone.status({})).sync).toMatchObject(paused);
  await phone.device.setSyncToken(address, "secondsecret");
  expect(await phone.sync()).toMatchObject(SYNCED);

  expect(everythingIn(remote)).not.toMatch(/firstsecret|secondsecret/);
  expect(() => phone.git("grep", "--no-index", "-E", "(first|second)secret")).toThrow();
});

test("a first push whose reply is lost is not made twice", async () => {
  const remote = bareRemote();
  const phone = await phoneWith(NOTES);
  phone.losesReply = true;
  expect(await phone["sync/remote"]({ address: (await servedWithFilters(remote)).address })).toMatchObject({
    state: "offline",
  });
  const laptop = deviceOn(cloneOf(remote.root));
  laptop.remove("Kilns.md");
  await laptop.sync();
  phone.losesReply = false;

  expect(await phone.sync()).toMatchObject({ ...SYNCED, sent: 0, received: ["Kilns.md"] });
  expect(await phone.head()).toBe(laptop.head());
});

test.each([
  ["ignores", { ".gitignore": "Diary/\n" }],
  ["encrypts", { ".gitattributes": "Diary/** filter=git-crypt\n" }],
])("a note in a folder that the vault %s does not leave a phone that joins", async (_, rules) => {
  const { remote, address } = await publishedVault({ ...NOTES, ...rules });
  const phone = await phoneWith({ "Diary/May.md": "Unspeakable.\n", "Shopping.md": "Rice.\n" });

  expect(await phone["sync/remote"]({ address })).toMatchObject({ state: "synced" });

  expect(everythingIn(remote)).toContain("Rice");
  expect(everythingIn(remote)).not.toMatch(/Unspeakable/);
  expect(phone.read("Diary/May.md")).toBe("Unspeakable.\n");
});

test("a phone puts back an edit that an editor saved its old text over", async () => {
  const { laptop, phone } = await joined();
  laptop.write("Tea.md", `${NOTES["Tea.md"]}\nSteep for two minutes.\n`);
  await laptop.sync();
  await phone.sync();

  phone.write("Tea.md", NOTES["Tea.md"].replace("# Tea\n", "# Tea\n\nFrom Uji.\n"));
  const { warnings } = await phone.sync();

  expect(phone.read("Tea.md")).toMatch(/From Uji[^]*Steep for two minutes/);
  expect(warnings).toMatchObject([{ path: "Tea.md" }]);
});

test("a phone that keeps no history says why it does not sync, and uses no network", async () => {
  const { address } = await publishedVault();
  const phone = await phoneWith(NOTES, { history: false });

  await expect(phone["sync/remote"]({ address })).rejects.toThrow("Cannot set the remote");

  expect((await phone.status({})).sync).toMatchObject({ state: "off", reason: expect.any(String) });
  expect(phone.bytes).toBe(0);
});
