const shared = {
  testEnvironment: 'node',
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': '@swc/jest' },
  modulePathIgnorePatterns: ['<rootDir>/dist', '<rootDir>/.nx'],
  moduleNameMapper: {
    '^#(admin|auth|contracts|inspection|openapi|policy|upstream|infrastructure|testing)/(.*)$':
      '<rootDir>/libs/$1/src/$2.ts',
    '^#(cli|launcher)/(.*)$': '<rootDir>/apps/$1/src/$2.ts',
    '^(\\.{1,2}/.*)\\.js$': ['$1.js', '$1.ts'],
  },
};

/** Each starts whole stacks or browsers of its own, walks every route, or waits out a long outage. `npm run test:slow` runs them. */
export const SLOW =
  '{access,access-model,audit-backlog,audit-model,backup,catalogue-budget,cli-coverage,cli-shapes,client-sign-in,console,console-*,full-disks,held-calls,hosted,hosted-cli,hosted-limits,hosted-network,hosted-packages,hosted-sandbox,hosted-sessions,identity-*,launcher-demo,launcher-lifecycle,mark-restarts,openapi-*,outages,own-servers,peers-playwright,proxy-large,quota-restarts,restarts,restores,server-outages,sink-outages,slack-outages,slow-holders,sso,task-takeover,telemetry,vault-cluster,vendor-sign-in}.spec.ts';

export default {
  testTimeout: 60_000,
  // Tests mostly wait. More workers than this starve each other's stacks on two cores.
  maxWorkers: 2,
  projects: [
    { ...shared, displayName: 'unit', testMatch: ['<rootDir>/{apps,libs,services,tools}/**/*.spec.ts'] },
    { ...shared, displayName: 'launcher', testMatch: ['<rootDir>/e2e/launcher-*.spec.ts', `!**/${SLOW}`] },
    {
      ...shared,
      displayName: 'e2e',
      testMatch: ['<rootDir>/e2e/*.spec.ts', '!**/launcher-*', `!**/${SLOW}`],
      globalSetup: '<rootDir>/e2e/global-setup.mjs',
      globalTeardown: '<rootDir>/e2e/global-teardown.mjs',
      setupFilesAfterEnv: ['<rootDir>/e2e/after-each-file.ts'],
    },
  ],
};
