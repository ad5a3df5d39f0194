// What cannot pass when the upstream is of the other era, by the suite's revision. docs/reference/protocol.md has the long form.
export const expectedAcrossEras = {
  '2025-11-25': {},
  '2026-07-28': {
    'server-stateless': {
      checks: {
        'sep-2575-server-rejects-undeclared-capability': 'FAILURE',
        'sep-2575-missing-capability-http-400': 'FAILURE',
      },
      reason: 'a 2025 server has no error that says which client capability it lacks',
    },
    'input-required-result-basic-elicitation': {
      checks: { 'sep-2322-elicitation-incomplete': 'FAILURE' },
      reason: 'it wants the key "user_name", and the questions of a 2025 server have no keys',
    },
    'input-required-result-ignore-extra-params': {
      checks: { 'sep-2322-ignore-unexpected-params': 'WARNING' },
      reason: 'it answers under that same key, before anything was asked',
    },
  },
};

export const expectedWhenHosted = {
  '2025-11-25': {},
  '2026-07-28': {
    'server-stateless': {
      checks: {
        'sep-2575-server-sends-prompts-list-changed-on-subscription': 'WARNING',
        'sep-2575-server-sends-tools-list-changed-on-subscription': 'WARNING',
      },
      reason: "it adds a tool to one caller's process, and lists are read from a new process",
    },
  },
};
