import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';

export default function removeImages() {
  const folder = process.env.TOOLGATE_TEST_IMAGES;
  // buildah leaves some of its storage mounted even when it has no container left.
  const table = existsSync('/proc/mounts') ? readFileSync('/proc/mounts', 'utf8') : '';
  const points = table.split('\n').map((line) => line.split(' ')[1]);
  for (const point of points.filter((each) => each?.startsWith(`${folder}/`)).reverse())
    execFileSync('umount', ['--lazy', point]);
  rmSync(folder, { recursive: true, force: true });
}
