import type { ResearchPlatform } from "../platform.js";

export const researchPlatform: (host: object) => ResearchPlatform = () => ({});
