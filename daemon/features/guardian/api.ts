export const GUARDIAN_OPERATIONS = {} as const;
