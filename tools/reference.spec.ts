import { spawnSync } from 'node:child_process';
import { packageRoot } from '#bootstrap/paths';

test('the generated pages of the reference match the code (if not, run `npm run generate`)', () => {
  const { status, stderr } = spawnSync(process.execPath, ['tools/reference.mjs', '--check'], {
    cwd: packageRoot,
    encoding: 'utf8',
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
});
