import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { userPackageSettings } from './package-settings.js';

const home = mkdtempSync(path.join(tmpdir(), 'toolgate-user-'));
afterAll(() => rmSync(home, { recursive: true }));

function write(name: string, text: string): string {
  const file = path.join(home, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}

it("gives the runner the user's registries, proxy, authorities and Pythons, and no registry's credentials", async () => {
  const npmrc = [
    'registry=https://me:first-secret@npm.example/all/',
    '@corp:registry=https://corp.example/',
    '//corp.example/:_authToken=second-secret',
    'https-proxy=http://me:word@proxy.example:3128',
    `cafile=${write('npm.pem', 'of npm')}`,
  ];
  write('.npmrc', npmrc.join('\n'));
  write('.config/uv/uv.toml', '[[index]]\nurl = "https://third-secret@index.example/simple"\ndefault = true');
  const python = write('.local/share/uv/python/cpython-3.13/bin/python3', '');
  const adjust = await userPackageSettings({ HOME: home, PATH: process.env.PATH }, home);

  const env = adjust({ NODE_EXTRA_CA_CERTS: write('node.pem', 'of node') });
  expect(env.TOOLGATE_HOSTED_NPM_REGISTRY!.split(',').sort()).toEqual([
    '@corp=https://corp.example/',
    'https://npm.example/all/',
  ]);
  expect(env).toMatchObject({
    TOOLGATE_HOSTED_PYTHON_INDEX: 'https://index.example/simple',
    TOOLGATE_HOSTED_PYTHON: expect.stringContaining(python),
    HTTPS_PROXY: 'http://me:word@proxy.example:3128',
  });
  expect(readFileSync(env.NODE_EXTRA_CA_CERTS!, 'utf8')).toBe('of node\nof npm');
  expect(JSON.stringify(env)).not.toContain('secret');

  const own = { TOOLGATE_HOSTED_NPM_REGISTRY: 'https://own.example', https_proxy: 'http://own.example' };
  expect(adjust(own)).toMatchObject(own);
  expect(adjust(own)).not.toHaveProperty('HTTPS_PROXY');
});
