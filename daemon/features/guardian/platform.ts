export type GuardianPlatform = object;
