// What the app keeps on the device and outside the vault, and what it knows of its other plugins.
import { Events } from "obsidian-test-mocks/obsidian";

export const loadLocalStorage = (key) => JSON.parse(localStorage.getItem(key));

export function saveLocalStorage(key, value) {
  if (value) localStorage.setItem(key, JSON.stringify(value));
  else localStorage.removeItem(key);
}

export class SecretStorage extends Events {
  setSecret(id, secret) {
    if (!/^[a-z0-9-]{1,64}$/.test(id)) throw new Error(`The secret's id is invalid: ${id}`);
    if (typeof secret !== "string") throw new TypeError("A secret must be a string.");
    saveLocalStorage("secrets", { ...loadLocalStorage("secrets"), [id]: secret });
  }
  getSecret = (id) => loadLocalStorage("secrets")?.[id] ?? null;
  listSecrets = () => Object.keys(loadLocalStorage("secrets") ?? {});
}

/** The typings leave these out. Sync is on in a new vault, and has a `vaultId` only once it is connected. */
export function neighbours({ plugins: ids, obsidianSync }) {
  const plugins = Object.fromEntries(ids.map((id) => [id, { manifest: { id }, settings: {} }]));
  const core = { sync: { enabled: true, instance: { vaultId: obsidianSync ? "remote-vault" : null } } };
  return {
    plugins: {
      plugins,
      manifests: Object.fromEntries(ids.map((id) => [id, { id }])),
      enabledPlugins: new Set(ids),
      getPlugin: (id) => plugins[id] ?? null,
    },
    internalPlugins: {
      plugins: core,
      getPluginById: (id) => core[id] ?? null,
      getEnabledPluginById: (id) => core[id]?.instance ?? null,
    },
  };
}
