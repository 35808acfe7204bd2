export type ChatPlatform = object;
