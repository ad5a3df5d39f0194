import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { ToolgateError } from './errors.js';
import { type HostedPackage, packageOf } from './hosted-package.js';

function read(line: string, more = {}): HostedPackage | null {
  const [command = '', ...args] = line.split(' ');
  return packageOf({ command, args, ...more });
}

/** The requirements, then the executable if one is named, then the arguments. */
function summaryOf(line: string): string {
  const { requirements, executable, args } = read(line)!;
  const packages = requirements.map(({ name, extras, version }) => `${name}${extras}(${version})`);
  return [...packages, `${executable ?? ''}:`, ...args].join(' ');
}

describe('the package of a command line', () => {
  it.each([
    ['npx -y pkg@1.2.3 a --b', 'pkg(1.2.3) : a --b'],
    ['npx --yes --quiet @scope/pkg', '@scope/pkg() :'],
    ['npx @scope/pkg@latest -y -p x', '@scope/pkg(latest) : -y -p x'],
    ['npx --loglevel error -- pkg@^1.2 -- a', 'pkg(^1.2) : -- a'],
    ['npx -p one@1 --package=two run a', 'one(1) two() run: a'],
    ['/home/me/.nvm/bin/npx -y pkg', 'pkg() :'],
    ['C:\\nodejs\\NPX.cmd -y pkg', 'pkg() :'],
    ['cmd /c npx -y pkg a', 'pkg() : a'],
    ['npm exec pkg --yes a -- --b', 'pkg() : a --b'],
    ['npm -y x --package=pkg@2 -- run -p', 'pkg(2) run: -p'],
    ['npx /srv/pkg/', '/srv/pkg() :'],
    ['npx file:///srv/my%20pkg.tgz', '/srv/my pkg.tgz() :'],
    ['uvx pkg@1.2 --from x', 'pkg(==1.2) : --from x'],
    ['uvx My_Pkg.Server@latest', 'my-pkg-server() :'],
    ['uvx pkg[a,b]==1.2', 'pkg[a,b](==1.2) :'],
    ['uvx -q --from pkg[a]>=1,<2 run a', 'pkg[a](>=1,<2) run: a'],
    ['uvx --with one[a,b],two>1,<3 -w three pkg', 'pkg() one[a,b]() two(>1,<3) three() :'],
    ['uv tool run --from=/srv/pkg-1-py3-none-any.whl run', '/srv/pkg-1-py3-none-any.whl() run:'],
    ['uvx --from pkg@file:///srv/pkg run', '/srv/pkg() run:'],
    ['uvx.exe /srv/pkg[a]', '/srv/pkg[a]() :'],
    ['uvx --with mcp python /srv/a.py', 'mcp() python: /srv/a.py'],
  ])('reads %s', (line, summary) => expect(summaryOf(line)).toBe(summary));

  it('reads a whole command that cmd is given as one word', () =>
    expect(packageOf({ command: 'cmd.exe', args: ['/d', '/c', 'npx -y pkg a'] })).toMatchObject({
      name: 'pkg',
      args: ['a'],
    }));

  it.each(['node a.js', 'python3 -m npx', 'npm start', 'uv run a.py', 'cmd /c node a.js', 'cmd', 'my-npx a'])(
    'finds none in %s',
    (line) => expect(read(line)).toBeNull(),
  );

  it('keeps what changes the installation', () => {
    expect(read('uvx -p3.12 --no-index -f /srv/wheels --index https://index.example/a pkg')).toMatchObject({
      python: '3.12',
      options: ['--no-index', '--find-links=/srv/wheels', '--index=https://index.example/a'],
      registries: ['https://index.example/a'],
      paths: ['/srv/wheels'],
    });
    expect(read('npx pkg', { env: { NPM_CONFIG_REGISTRY: 'https://npm.example' } })!.options).toEqual([
      '--registry=https://npm.example/',
    ]);
    expect(read('uvx pkg', { env: { UV_INDEX_URL: 'https://index.example' } })!.options).toEqual([
      '--index-url=https://index.example/',
    ]);
  });

  it.each([
    ['npx -y', 'Name the package'],
    ['npx -p', '-p needs a value'],
    ['npx -p pkg', 'Name the command'],
    ['npx -c run', 'runs a shell'],
    ['npx --userconfig /a pkg', 'option --userconfig'],
    ['npm exec pkg --port 1', 'put -- before it'],
    ['npx github:me/pkg', 'git or a URL'],
    ['npx me/pkg', 'git or a URL'],
    ['npx pkg@https://example.com/a.tgz', 'git or a URL'],
    ['npx good@npm:other', 'alias'],
    ['npx pkg@..', 'not a version'],
    ['npx pkg@a.tgz', 'not a version'],
    ['npx -- --pkg', 'not the name'],
    ['npx ./pkg', 'full path'],
    ['npx /srv/../etc', 'full path'],
    ['npx --registry https://me:word@npm.example pkg', 'no credentials'],
    ['uvx --from git+https://example.com/a run', 'git or a URL'],
    ['uvx --from pkg', 'Name the command'],
    ['uvx pkg@next', 'not a version'],
    ['uvx pkg-1-py3-none-any.whl', 'full path'],
    ['uvx --env-file .env pkg', "server's env"],
    ['uvx --directory /a pkg', 'option --directory'],
    ['uvx python', 'names no package'],
  ])('refuses %s', (line, cause) => expect(() => read(line)).toThrow(cause));

  it('wants a local package in a mount', () => {
    expect(read('npx /srv/a/pkg', { mounts: [{ path: '/srv/a/' }] })!.paths).toEqual(['/srv/a/pkg']);
    expect(() => read('npx /srv/ab', { mounts: [{ path: '/srv/a' }] })).toThrow('none of the');
    expect(() => read('uvx --with /srv/b pkg', { mounts: [] })).toThrow('/srv/b lies in none');
  });

  it.each([
    ['npx -y pkg@1 a', 'npx pkg@1 b', { identity: true, installKey: true }],
    ['npx pkg@1', 'npx pkg@2', { identity: true, installKey: false }],
    ['npx -p pkg a', 'npx -p pkg b', { identity: false, installKey: true }],
    ['npx pkg', 'uvx pkg', { identity: false, installKey: false }],
    ['uvx pkg', 'uvx --with other pkg', { identity: false, installKey: false }],
    ['npx pkg', 'npx --registry https://npm.example pkg', { identity: false, installKey: false }],
  ])('compares %s with %s', (one, other, same) =>
    expect({
      identity: read(one)!.identity === read(other)!.identity,
      installKey: read(one)!.installKey === read(other)!.installKey,
    }).toEqual(same),
  );

  it('refuses in words, and never takes an option for a package', async () => {
    const pieces = fc.constantFrom(
      ...'- -- -p --from --with @ / . = , [ ] : a 1 file: -y =='.split(' '),
      ' ',
    );
    const word = fc.array(pieces, { maxLength: 5 }).map((parts) => parts.join(''));
    await fc.assert(
      fc.property(fc.constantFrom('npx', 'uvx'), fc.array(word, { maxLength: 5 }), (command, args) => {
        try {
          for (const { name } of packageOf({ command, args })!.requirements) expect(name).toMatch(/^[\w@/]/);
        } catch (error) {
          expect(error).toBeInstanceOf(ToolgateError);
        }
      }),
      { seed: 20, numRuns: 1000 },
    );
  });
});
