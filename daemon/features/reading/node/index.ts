import type { ReadingPlatform } from "../platform.js";

export const readingPlatform: (host: object) => ReadingPlatform = () => ({});
