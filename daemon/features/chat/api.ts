export const CHAT_OPERATIONS = {} as const;
