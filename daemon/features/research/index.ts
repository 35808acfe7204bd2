export const researchFeature: (deps: object) => { operations: object } = () => ({ operations: {} });
