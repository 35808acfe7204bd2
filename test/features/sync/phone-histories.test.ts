import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { devicesSharing } from "../../support/devices.js";
import { ACTS, expectToSettle, firstNotes, Ledger, notesOf, pick, SEEDS, stepsOf } from "../../support/histories.js";
import { phoneWith, servedWithFilters } from "../../support/synced-phone.js";

const sync = (phone) => phone.sync({ deletions: "allow" });
/** Each thought is one note that no act edits, so it can be counted. */
const thought = (word) => ({ text: `A thought of ${word}.` });

/** These befall the phone, whichever device the step names. `histories.test.ts` interrupts computers. */
const PHONE_ACTS = {
  async capture(phone, ledger) {
    await phone.capture(thought(ledger.word()));
  },
  async kill(phone, ledger, [at, isTorn, what]) {
    const word = ledger.word(false);
    const capture = async () => {
      await phone.capture(thought(word));
      if (!phone.disk.isKilled()) ledger.written.add(word);
    };
    // An idle sync makes few writes, so it is given an edit to send, and early kills are the likelier.
    ACTS.write(phone, ledger, [what, at, isTorn]);
    const [work, writes] = what % 4 === 0 ? [capture, 20] : [() => sync(phone), 20 * (what % 4)];
    ledger.counts.kills += Number(await phone.killDuring(work, 1 + (at % writes), { isTorn: isTorn % 2 === 0 }));
  },
  async save(phone, ledger, [at, which]) {
    const path = pick(notesOf(phone), which) ?? "Tea.md";
    const frozen = phone.disk.freezeAt(1 + (at % 40));
    const syncing = sync(phone);
    const held = await Promise.race([frozen, syncing.then(() => undefined)]);
    // Obsidian runs the calls for one file in order, so the editor's save cannot overtake one that is under way.
    if (held && held.path !== path && phone.exists(path)) {
      appendFileSync(phone.file(path), `\nSaved ${ledger.word()}.\n`);
      ledger.counts.saves++;
    }
    phone.disk.thaw();
    const { state, reason } = await syncing;
    expect(state, reason).toBe(phone.isOffline ? "offline" : "synced");
  },
  async loseReply(phone) {
    phone.losesReply = true;
    await sync(phone);
    phone.losesReply = false;
  },
};

test.each(SEEDS)("random history %i on two computers and a phone loses no word, and settles", async (seed) => {
  const ledger = new Ledger();
  const { remote, laptop, desktop } = await devicesSharing(firstNotes(ledger));
  const phone = await phoneWith();
  const devices = [laptop, desktop, phone];
  const { address } = await servedWithFilters(remote);
  await PHONE_ACTS.capture(phone, ledger);
  // Every other phone is killed while it joins.
  const join = () => phone["sync/remote"]({ address });
  if (seed % 2 === 0) ledger.counts.kills += Number(await phone.killDuring(join, 1 + ((seed * 37) % 101)));
  expect(await join()).toMatchObject({ state: "synced", conflicts: [] });

  for (const { act, device, rolls } of stepsOf(seed, { capture: 1, kill: 4, loseReply: 1 })) {
    if (act in PHONE_ACTS) await PHONE_ACTS[act](phone, ledger, rolls);
    else await ACTS[act](devices[act === "commit" ? device % 2 : device], ledger, rolls);
  }

  const files = await expectToSettle(seed, remote, devices, ledger);
  const thoughts = Object.values(files).flatMap((text) => text.match(/^A thought of \w+\.$/gm) ?? []);
  expect(thoughts).toEqual([...new Set(thoughts)]);
});
