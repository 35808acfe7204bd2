export const topicsFeature: (deps: object) => { operations: object; service: object } = () => ({
  operations: {},
  service: {},
});
