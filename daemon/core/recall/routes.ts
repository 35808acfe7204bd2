export const ROUTES = ["keyword", "semantic", "links"] as const;
export type Route = (typeof ROUTES)[number];
