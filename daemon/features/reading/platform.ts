export type ReadingPlatform = object;
