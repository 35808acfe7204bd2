import { expect } from "vitest";
import { bareRemote, deviceOn } from "./devices.js";
import { phoneWith, servedWithFilters } from "./synced-phone.js";
import { vaultWith } from "./vault.js";

export const SETTINGS = ".notewell/config.yaml";
export const NOTES = { "Tea.md": "# Tea\n\nGreen.\n\nNo sugar.\n", "Kilns.md": "Fire slowly.\n" };
export const SYNCED = { state: "synced", conflicts: [], warnings: [] };

/** A laptop's vault on a remote that a phone can reach. */
export async function publishedVault(files = NOTES, serve = servedWithFilters) {
  const [remote, laptop] = [bareRemote(), deviceOn(await vaultWith(files))];
  await laptop["sync/remote"]({ address: remote.root });
  return { remote, laptop, ...(await serve(remote)) };
}

export async function phoneJoining({ address }, options = {}) {
  const phone = await phoneWith({}, {}, options);
  expect(await phone["sync/remote"]({ address })).toMatchObject(SYNCED);
  return phone;
}

export async function joined(files = NOTES, options = {}) {
  const published = await publishedVault(files);
  return { ...published, phone: await phoneJoining(published, options) };
}

export async function syncInTurn(...devices) {
  for (const device of devices) expect(await device.sync()).toMatchObject({ state: "synced" });
}
