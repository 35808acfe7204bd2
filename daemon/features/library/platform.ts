export type LibraryPlatform = object;
