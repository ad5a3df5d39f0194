import { resolve } from 'node:path';
import { SANDBOX_HOME } from '../sandbox/system-view.js';

/** By package: a variable that names its data file, and the name that the file has by default. */
const DATA_FILES = new Map([
  ['@modelcontextprotocol/server-memory', { variable: 'MEMORY_FILE_PATH', file: 'memory.jsonl' }],
]);

/** These packages keep their data beside their code, which is read-only and shared. This leads them to the caller's home. */
export function homeVariables(name: string, env: Record<string, string>): Record<string, string> {
  const known = DATA_FILES.get(name);
  return known ? { [known.variable]: resolve(SANDBOX_HOME, env[known.variable] || known.file) } : {};
}
