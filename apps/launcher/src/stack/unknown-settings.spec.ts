import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { unknownSettingWarnings } from './unknown-settings.js';

test('a misspelt name gets the nearest known one, and a far one no guess', () => {
  expect(
    unknownSettingWarnings({ TOOLGATE_EGRES_ALLOW: 'a', TOOLGATE_ADMN_PORT: '1', TOOLGATE_ZZZ: 'secret' }),
  ).toEqual([
    'Warning: TOOLGATE_EGRES_ALLOW is not a setting, and is ignored. Did you mean TOOLGATE_EGRESS_ALLOW?',
    'Warning: TOOLGATE_ADMN_PORT is not a setting, and is ignored. Did you mean TOOLGATE_ADMIN_PORT?',
    'Warning: TOOLGATE_ZZZ is not a setting, and is ignored.',
  ]);
});

test('every documented name is known', () => {
  const names = [
    'reference/settings',
    'reference/configuration',
    'reference/cli',
    'guides/local-stack',
    'guides/compose',
  ].flatMap((page) => readFileSync(`docs/${page}.md`, 'utf8').match(/TOOLGATE_[A-Z_]+/g) ?? []);
  expect(names).toContain('TOOLGATE_HOME');
  expect(unknownSettingWarnings(Object.fromEntries(names.map((name) => [name, '1'])))).toEqual([]);
});

test("Kubernetes' service variables, blank ones and those of other programs pass", () => {
  expect(
    unknownSettingWarnings({
      TOOLGATE_SERVICE_HOST: '10.0.0.1',
      TOOLGATE_REGISTRY_SERVICE_PORT: '80',
      TOOLGATE_REGISTRY_SERVICE_PORT_HTTP: '80',
      TOOLGATE_REGISTRY_PORT: 'tcp://10.0.0.1:80',
      TOOLGATE_REGISTRY_PORT_80_TCP: 'tcp://10.0.0.1:80',
      TOOLGATE_REGISTRY_PORT_80_TCP_ADDR: '10.0.0.1',
      TOOLGATE_BLANK: ' ',
      PATH: '/bin',
    }),
  ).toEqual([]);
});
