import { build, version } from "bundled-files";

/** The build puts this in the place of `daemon/node/installation.ts`, since the plugin has no package folder. */
export const installation = { version, build };
