import type { ChatPlatform } from "../platform.js";

export const chatPlatform: (host: object) => ChatPlatform = () => ({});
