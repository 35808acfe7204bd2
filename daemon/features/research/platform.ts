export type ResearchPlatform = object;
