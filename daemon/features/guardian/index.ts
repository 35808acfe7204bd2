export const guardianFeature: (deps: object) => { operations: object } = () => ({ operations: {} });
