import type { LibraryPlatform } from "../platform.js";

export const libraryPlatform: (host: object) => LibraryPlatform = () => ({});
