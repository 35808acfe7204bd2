export const readingFeature: (deps: object) => { operations: object; service: object } = () => ({
  operations: {},
  service: {},
});
