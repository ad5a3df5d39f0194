import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { z } from 'zod';
import type { Bind } from '../sandbox/sandbox-plan.js';
import { findPrograms, isWithin, SYSTEM_FOLDERS } from '../sandbox/system-view.js';

const ASK = `import json, os, sys
print(json.dumps({"path": os.path.realpath(sys.executable), "minor": sys.version_info[1]}))`;
const ASK_LIMIT_MS = 10_000;

export const pythonSchema = z.object({ path: z.string(), minor: z.number() });
export type Python = z.infer<typeof pythonSchema>;

/**
 * The interpreters that the operator has named or put on the PATH, the newest first. Each is asked where it really is,
 * since it may be a version manager's shim. They run outside the sandbox, so an admin's `--python` never comes here.
 */
export async function findPythons(named: string[]): Promise<Python[]> {
  const candidates = new Set([...findPrograms('python3'), ...named]);
  const options = { env: { PATH: process.env.PATH }, cwd: '/', timeout: ASK_LIMIT_MS };
  const asked = [...candidates].map(async (candidate) => {
    const { stdout } = await promisify(execFile)(candidate, ['-I', '-S', '-c', ASK], options);
    return pythonSchema.parse(JSON.parse(stdout));
  });
  const found = (await Promise.allSettled(asked)).flatMap((each) =>
    each.status === 'fulfilled' ? each.value : [],
  );
  return [...new Map(found.map((python) => [python.path, python])).values()].sort(
    (a, b) => b.minor - a.minor,
  );
}

/** It keeps its path, which its build may have recorded. Its prefix can be somebody's home, so only parts are shown. */
export function bindsOf({ path }: Python): Bind[] {
  if (SYSTEM_FOLDERS.some((folder) => isWithin(path, folder))) return [];
  const parts = ['lib', 'lib64', 'include'].map((part) => join(path, '../..', part)).filter(existsSync);
  return [path, ...parts].map((source) => ({ source, target: source, writable: false }));
}
