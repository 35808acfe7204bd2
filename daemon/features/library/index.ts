import type { Finding } from "../../kernel/finding.js";

export const libraryFeature: (deps: object) => {
  operations: object;
  service: { findings(): Promise<Finding[]> };
} = () => ({
  operations: {},
  service: { findings: () => Promise.resolve([]) },
});
