import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { builtInComputer } from "../../support/built-in-computer.js";
import { cloneOf, devicesSharing, filesOf } from "../../support/devices.js";
import { servedWithFilters } from "../../support/synced-phone.js";
import { folderWith } from "../../support/vault.js";

const TEA = "# Tea\n\nGreen.\n\nNo sugar.\n";

test("a computer without git joins and merges with a daemon, and leaves a whole repository that git can take over", async () => {
  const { remote, laptop } = await devicesSharing({ "Tea.md": TEA });
  laptop.write("film.mp4", randomBytes(1_200_000));
  await laptop.sync();
  const computer = await builtInComputer(folderWith({ "Shopping.md": "Rice.\n" }));
  const { address } = await servedWithFilters(remote);
  expect(await computer["sync/remote"]({ address })).toMatchObject({ state: "synced", conflicts: [] });

  laptop.write("Tea.md", TEA.replace("Green", "Oolong"));
  computer.write("Tea.md", TEA.replace("No sugar", "Honey"));
  for (const device of [laptop, computer, laptop]) expect(await device.sync()).toMatchObject({ state: "synced" });

  expect(filesOf(laptop)).toMatchObject({ "Tea.md": "# Tea\n\nOolong.\n\nHoney.\n", "Shopping.md": "Rice.\n" });
  expect(filesOf(computer)).toEqual(filesOf(laptop));
  expect((await computer.status()).sync.runner.isThisDevice).toBe(false);
  computer.git("fsck", "--strict", "--no-dangling");
  expect(computer.git("status", "--short", "--branch")).toBe("## main...origin/main");
  expect(await computer.open().sync({})).toMatchObject({ state: "synced", sent: 0, received: [] });
});

test("a pre-push hook that the built-in git cannot run stops the push", async () => {
  const { remote, laptop } = await devicesSharing({ "Tea.md": TEA });
  const computer = await builtInComputer(cloneOf(remote.root));
  computer.git("remote", "set-url", "origin", (await servedWithFilters(remote)).address);
  computer.write(".git/hooks/pre-push", "#!/bin/sh\nexit 1\n");
  computer.write("Secret.md", "A key.\n");

  expect(await computer.sync()).toMatchObject({ state: "paused", reason: expect.stringContaining("pre-push hook") });
  expect(remote.head()).toBe(laptop.head());
});

test("a clone that git made keeps its line ends, scripts and packed refs in order", async () => {
  const { remote, laptop } = await devicesSharing({ "Tea.md": TEA, "Kilns.md": "Fire slowly.\n", "run.sh": "true\n" });
  const folder = folderWith();
  laptop.git("rm", "--quiet", ".gitattributes");
  laptop.git("update-index", "--chmod=+x", "run.sh");
  laptop.git("commit", "-m", "By hand");
  laptop.git("reset", "--hard");
  laptop.git("push");
  folder.git("clone", "--config", "core.autocrlf=true", remote.root, ".");
  folder.git("gc", "--quiet");
  folder.git("remote", "set-url", "origin", (await servedWithFilters(remote)).address);
  const computer = await builtInComputer(folder);
  expect(await computer.sync()).toMatchObject({ state: "synced", sent: 0 });

  laptop.write("Tea.md", TEA.replace("Green", "Oolong"));
  laptop.write("run.sh", "false\n");
  computer.write("Tea.md", computer.read("Tea.md").replace("No sugar", "Honey"));
  for (const device of [laptop, computer, laptop]) expect(await device.sync()).toMatchObject({ state: "synced" });

  expect(filesOf(laptop)).toMatchObject({ "Tea.md": "# Tea\n\nOolong.\n\nHoney.\n", "Kilns.md": "Fire slowly.\n" });
  expect(remote.git("ls-tree", "main", "run.sh")).toMatch(/^100755/);
  expect(computer.git("status", "--short", "--branch")).toBe("## main...origin/main");
});
