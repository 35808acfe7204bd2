import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { cloneOf, deviceOn, devicesSharing } from "../../support/devices.js";
import { ACTS, expectToSettle, firstNotes, Ledger, notesOf, pick, SEEDS, stepsOf } from "../../support/histories.js";
import { interrupted } from "../../support/program.js";

const ALLOW = ["sync", "--deletions", "allow"];

const COMPUTER_ACTS = {
  ...ACTS,
  async kill(device, ledger, [at, killsGit]) {
    const { wasKilled } = await interrupted(device, ALLOW, { step: 1 + (at % 100), killsGit: killsGit % 2 === 0 });
    ledger.counts.kills += Number(wasKilled);
    // A git that outlives its parent ends by itself, well before a person could act.
    await setTimeout(100);
  },
  async save(device, ledger, [at, which, how]) {
    const [path, word] = [pick(notesOf(device), which) ?? "Tea.md", ledger.word(false)];
    const save = {
      file: device.file(path),
      line: `\nSaved ${word}.\n`,
      how: pick(["append", "replace", "in place"], how),
    };
    const { wasSaved, code, stdout, kinds } = await interrupted(device, ALLOW, { step: 1 + (at % 80), save });
    // An idle sync changes no note, so starting git is the only kind of step that is certain.
    expect(kinds).toContain("spawn");
    if (wasSaved) ledger.written.add(word);
    ledger.counts.saves += Number(wasSaved);
    expect(code, stdout).toBe(device.isOffline ? 1 : 0);
  },
};

test.each(SEEDS)("random history %i on three devices loses no word, and settles", async (seed) => {
  const ledger = new Ledger();
  const { remote, laptop, desktop } = await devicesSharing(firstNotes(ledger));
  const devices = [laptop, desktop, deviceOn(cloneOf(remote.root))];

  for (const { act, device, rolls } of stepsOf(seed)) await COMPUTER_ACTS[act](devices[device], ledger, rolls);

  await expectToSettle(seed, remote, devices, ledger);
});
