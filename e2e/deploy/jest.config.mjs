import workspace from '../../jest.config.mjs';

const unit = workspace.projects.find((project) => project.displayName === 'unit');

// Apart from `npm test`, because it downloads Kubernetes and builds the images from nothing.
export default {
  ...unit,
  displayName: 'deploy',
  rootDir: '../..',
  globalSetup: '<rootDir>/e2e/deploy/global-setup.mjs',
  globalTeardown: '<rootDir>/e2e/deploy/global-teardown.mjs',
  testMatch: ['<rootDir>/e2e/deploy/*.spec.ts'],
  testTimeout: 300_000,
  maxWorkers: 1,
};
