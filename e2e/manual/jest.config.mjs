import workspace from '../../jest.config.mjs';

// The spec starts the stack itself, because the stack's settings name servers that the spec watches.
const { globalSetup, globalTeardown, ...e2e } = workspace.projects.find(
  (project) => project.displayName === 'e2e',
);

export default {
  ...e2e,
  displayName: 'manual',
  rootDir: '../..',
  testMatch: ['<rootDir>/e2e/manual/*.spec.ts'],
  testTimeout: 240_000,
  maxWorkers: 1,
  verbose: true,
};
