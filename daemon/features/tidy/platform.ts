export type TidyPlatform = object;
