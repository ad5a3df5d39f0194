import { mkdir, readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Injectable } from '@nestjs/common';
import type { ServerRef } from '#contracts/hosted';
import { Settings } from '#infrastructure/settings';

export const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/** Where the things of hosted servers lie. Replicas share these folders. */
@Injectable()
export class HostedFolders {
  readonly root: string;

  constructor(settings: Settings) {
    this.root = resolve(settings.TOOLGATE_HOSTED_DATA);
  }

  /** The server's folder, or a path below it. */
  pathOf({ workspace, id }: ServerRef, ...below: string[]): string {
    const names = [workspace, id, ...below];
    if (names.some((name) => /^\.{0,2}$|\//.test(name))) throw new Error('That is not the name of a folder.');
    return join(this.root, ...names);
  }

  /** Like `pathOf`, and makes the folder if it is missing. */
  async make(server: ServerRef, ...below: string[]): Promise<string> {
    const path = this.pathOf(server, ...below);
    await mkdir(path, { recursive: true, mode: 0o700 });
    return path;
  }
}
