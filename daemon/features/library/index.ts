export const libraryFeature: (deps: object) => { operations: object; service: object } = () => ({
  operations: {},
  service: {},
});
