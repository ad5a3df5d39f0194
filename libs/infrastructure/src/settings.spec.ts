import { readFileSync } from 'node:fs';
import { readSettings, settingsSchema } from './settings.js';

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

test('the manual describes every setting', () => {
  const manual = readFileSync('docs/reference/configuration.md', 'utf8');
  expect(Object.keys(settingsSchema.shape).filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
