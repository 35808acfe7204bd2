export const tidyFeature: (deps: object) => { operations: object; service: object } = () => ({
  operations: {},
  service: {},
});
