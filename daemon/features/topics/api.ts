export const TOPIC_OPERATIONS = {} as const;
