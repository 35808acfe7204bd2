import type { GuardianPlatform } from "../platform.js";

export const guardianPlatform: (host: object) => GuardianPlatform = () => ({});
