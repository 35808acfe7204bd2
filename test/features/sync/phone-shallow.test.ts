import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { cloneOf, everythingIn, filesOf, MEMORY, pushFrom } from "../../support/devices.js";
import { NOTES, phoneJoining, publishedVault, SYNCED, syncInTurn } from "../../support/published-vault.js";

/** Pushes more commits than a phone fetches when it joins. */
function bury(laptop) {
  const commit = "commit refs/heads/main\ncommitter Mei <mei@example.com> 1700000000 +0000\ndata 4\nIdle\n";
  const input = `${commit}from ${laptop.head()}\n${commit.repeat(59)}`;
  execFileSync("git", ["fast-import", "--quiet"], { cwd: laptop.root, env: laptop.env, input });
  laptop.git("push");
}

test("a phone that has only recent commits merges, undoes, forgets, and leaves the runner be", async () => {
  const published = await publishedVault();
  const { laptop } = published;
  const old = await laptop.remember({ text: "The kiln is electric" });
  bury(laptop);
  const phone = await phoneJoining(published);

  laptop.write("Tea.md", NOTES["Tea.md"].replace("Green", "Oolong"));
  phone.write("Tea.md", NOTES["Tea.md"].replace("No sugar", "Honey"));
  const { change } = await laptop.remember({ text: "The wheel wobbles" });
  await syncInTurn(laptop, phone);
  await phone.undo({ id: change });
  await expect(phone.undo({ id: old.change })).rejects.toThrow();
  await phone.forget({ id: (await phone["memory/list"]()).memories[0].id });
  await syncInTurn(phone, laptop);

  expect(filesOf(phone)).toEqual(filesOf(laptop));
  expect(laptop.read("Tea.md")).toBe("# Tea\n\nOolong.\n\nHoney.\n");
  expect(laptop.read(MEMORY)).not.toMatch(/kiln|wheel/);
  expect((await phone.status({})).sync.runner.isThisDevice).toBe(false);
  expect((await laptop.status({})).sync.runner.isThisDevice).toBe(true);
});

test("a merge from beyond a phone's oldest commit keeps each edit in its own note", async () => {
  const published = await publishedVault({ ...NOTES, "Draft.md": "Ash glaze runs.\n" });
  const { laptop } = published;
  laptop.rename("Draft.md", "Glazes.md");
  await laptop.sync();
  laptop.write("Draft.md", "Buy rice.\n\nCall Mei.\n");
  await laptop.sync();
  const desktop = cloneOf(published.remote.root);
  bury(laptop);
  const phone = await phoneJoining(published);

  desktop.write("Glazes.md", "Ash glaze runs.\n\nWax the foot.\n");
  desktop.write("Draft.md", "Buy rice and tea.\n\nCall Mei.\n");
  desktop.write("Clay.md", "Wedge it.\n");
  desktop.git("add", "--all");
  desktop.git("commit", "-m", "After a long time away");
  desktop.git("pull", "--no-rebase", "--no-edit");
  desktop.git("push");
  phone.write("Draft.md", "Buy rice.\n\nCall Mei on Friday.\n");

  expect(await phone.sync()).toMatchObject(SYNCED);
  await laptop.sync();
  expect(filesOf(laptop)).toEqual({ ...filesOf(desktop), "Draft.md": "Buy rice and tea.\n\nCall Mei on Friday.\n" });
  expect(filesOf(phone)).toEqual(filesOf(laptop));
});

test.each([
  ["its last commit", (site) => site.git("reset", "--hard", "HEAD~")],
  ["all of its history", (site) => (site.git("checkout", "--orphan", "new"), site.remove("Key.md"))],
])("a phone asks before it merges a remote that has replaced %s, and then loses nothing", async (_, rewrite) => {
  const published = await publishedVault();
  const { laptop, remote } = published;
  bury(laptop);
  laptop.write("Key.md", "Under the mat.\n");
  await laptop.sync();
  const [phone, site] = [await phoneJoining(published), cloneOf(remote.root)];
  rewrite(site);
  site.write("Clay.md", "Wedge it.\n");
  pushFrom(site, "--force", "origin", "HEAD:main");
  phone.write("Shopping.md", "Rice.\n");

  expect(await phone.sync()).toMatchObject({ state: "paused", asks: "histories" });
  expect(everythingIn(remote)).not.toContain("Rice");
  expect(await phone.sync({ mergeHistories: true })).toMatchObject(SYNCED);

  const all = { ...filesOf(site), "Key.md": "Under the mat.\n", "Shopping.md": "Rice.\n" };
  expect([filesOf(phone), filesOf(cloneOf(remote.root))]).toEqual([all, all]);
});
