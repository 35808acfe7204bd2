export const READING_OPERATIONS = {} as const;
