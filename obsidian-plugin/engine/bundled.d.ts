/** What `scripts/build-plugin.js` puts into the engine's bundle. */
declare module "bundled-files" {
  export const version: string;
  export const build: string;
  /** The files of `vault-template/`. */
  export const template: Record<string, string>;
}
