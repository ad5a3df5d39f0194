import { readSettings, settingGroups, settingsSchema } from './settings.js';

const required = {
  TOOLGATE_NATS_URL: 'nats://n',
  VAULT_ADDR: 'http://v',
  TOOLGATE_VAULT_ROLE_ID: 'r',
  TOOLGATE_VAULT_SECRET_ID: 's',
};

test('stray spaces, blanks and letter case make no difference', () => {
  const typed = {
    TOOLGATE_EDGE_PORT: ' 9000\r',
    TOOLGATE_ADMIN_PORT: '',
    TOOLGATE_LOG_LEVEL: 'DEBUG',
    TOOLGATE_EGRESS_ALLOW: 'a, b,',
  };
  const clean = { TOOLGATE_EDGE_PORT: '9000', TOOLGATE_LOG_LEVEL: 'debug', TOOLGATE_EGRESS_ALLOW: 'a,b' };
  expect(readSettings({ ...required, ...typed })).toEqual(readSettings({ ...required, ...clean }));
});

test('a bad or missing setting is named', () => {
  expect(() => readSettings({ ...required, TOOLGATE_MAX_RESULT_BYTES: '32MB' })).toThrow(
    /^TOOLGATE_MAX_RESULT_BYTES: /,
  );
  expect(() => readSettings({ ...required, TOOLGATE_NATS_URL: ' ' })).toThrow(
    'TOOLGATE_NATS_URL: is not set',
  );
});

test('Vault needs a whole AppRole, or a Kubernetes role', () => {
  const half = { ...required, TOOLGATE_VAULT_SECRET_ID: '' };
  expect(() => readSettings(half)).toThrow(/^TOOLGATE_VAULT_SECRET_ID: is not set/);
  expect(() => readSettings({ ...half, TOOLGATE_VAULT_KUBERNETES_ROLE: 'k' })).not.toThrow();
});

test('every setting has a description, in a section of the manual', () => {
  const described = Object.values(settingGroups).flatMap((group) =>
    Object.keys(group).filter((name) => group[name].description),
  );
  expect(described.sort()).toEqual(Object.keys(settingsSchema.shape).sort());
});
