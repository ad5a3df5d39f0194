import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from '@jest/globals';
import { InstalledFiles } from './installed-files.js';
import { Shelf } from './shelf.js';

const root = mkdtempSync(join(tmpdir(), 'toolgate-shelf-'));
afterAll(() => rmSync(root, { recursive: true }));

const LONG_AGO = new Date(2020, 0);

function newShelf(): { shelf: Shelf; folder: string; names(): string[] } {
  const folder = join(root, randomUUID());
  return { shelf: new Shelf(folder), folder, names: () => readdirSync(folder).sort() };
}

function add(shelf: Shelf, id: string, version: string, meanwhile?: () => Promise<unknown>): Promise<void> {
  return shelf.add(id, async ({ files }) => {
    writeFileSync(join(files, 'version'), version);
    await meanwhile?.();
    return { name: 'pkg', version, executable: null };
  });
}

describe("a server's installations", () => {
  it('keeps the first of two that finish under one id, whole', async () => {
    const { shelf, folder, names } = newShelf();
    await add(shelf, 'a', '1', async () => {
      expect(await shelf.take('a')).toBeUndefined();
      await add(new Shelf(folder), 'a', '2');
      await shelf.sweep('a');
      expect(names()).toHaveLength(2);
    });
    const held = (await shelf.take('a'))!;
    expect([held.installed.version, readFileSync(join(held.files, 'version'), 'utf8')]).toEqual(['2', '2']);
    expect(names()).toEqual(['a']);
    await held.release();
  });

  it('leaves nothing of one that fails', async () => {
    const { shelf, names } = newShelf();
    await expect(add(shelf, 'a', '1', () => Promise.reject(new Error('No.')))).rejects.toThrow('No.');
    expect(names()).toEqual([]);
  });

  it('deletes an old one when nothing runs from it, and never the newest', async () => {
    const { shelf, folder, names } = newShelf();
    await add(shelf, 'old', '1');
    utimesSync(join(folder, 'old/installed.json'), LONG_AGO, LONG_AGO);
    const held = (await shelf.take('old'))!;
    await add(shelf, 'new', '2');
    await new Shelf(folder).sweep('new');
    await held.release();
    await shelf.sweep('old');
    expect(names()).toEqual(['new', 'old']);
    await shelf.sweep('new');
    expect(names()).toEqual(['new']);
    await shelf.sweep(null);
    expect(names()).toEqual([]);
  });

  it('deletes what a killed runner has left, once its lease has lapsed', async () => {
    const { shelf, folder, names } = newShelf();
    const left = join(folder, 'unfinished-1');
    mkdirSync(left, { recursive: true });
    writeFileSync(join(left, 'lease-1'), '');
    utimesSync(left, LONG_AGO, LONG_AGO);
    await shelf.sweep('a');
    expect(names()).toEqual(['unfinished-1']);
    utimesSync(join(left, 'lease-1'), LONG_AGO, LONG_AGO);
    await shelf.sweep('a');
    expect(names()).toEqual([]);
  });

  it('frees the id of one whose record is damaged', async () => {
    const { shelf, folder } = newShelf();
    await add(shelf, 'a', '1');
    writeFileSync(join(folder, 'a/installed.json'), '{');
    expect(await shelf.take('a')).toBeUndefined();
    expect(existsSync(join(folder, 'a'))).toBe(false);
  });
});

describe('the files that an installation leaves', () => {
  it('are read only where no symlink leads, and only if they are small, plain files', async () => {
    const [inside, outside] = [join(root, 'inside'), join(root, 'outside')];
    for (const folder of [inside, outside]) {
      mkdirSync(folder);
      writeFileSync(join(folder, 'plain'), 'text');
    }
    symlinkSync(outside, join(inside, 'folder'));
    symlinkSync(join(outside, 'plain'), join(inside, 'file'));
    execFileSync('mkfifo', [join(inside, 'pipe')]);
    writeFileSync(join(inside, 'huge'), Buffer.alloc(2 ** 21));
    const files = new InstalledFiles(inside);
    expect(await files.text('plain')).toBe('text');
    for (const path of ['folder/plain', 'file', 'pipe', 'huge', '../outside/plain'])
      expect(await files.text(path)).toBe('');
    expect(await files.list('folder')).toEqual([]);
  });
});
