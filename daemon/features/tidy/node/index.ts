import type { TidyPlatform } from "../platform.js";

export const tidyPlatform: (host: object) => TidyPlatform = () => ({});
