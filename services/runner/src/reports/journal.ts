import { appendFile, readFile, rename, stat } from 'node:fs/promises';

/** Adds JSON lines to a file that replicas share. It and the one before it take about `maxBytes` together. */
export async function appendToJournal(path: string, entries: object[], maxBytes: number): Promise<void> {
  const lines = entries.map((entry) => `${JSON.stringify(entry)}\n`);
  let bytes = 0;
  const tooOld = lines.findLastIndex((line) => (bytes += Buffer.byteLength(line)) > maxBytes / 2);
  const text = lines.slice(tooOld + 1).join('');
  const size = (await stat(path).catch(unlessMissing))?.size ?? 0;
  if (size + Buffer.byteLength(text) > maxBytes / 2) await rename(path, `${path}.old`).catch(unlessMissing);
  await appendFile(path, text, { mode: 0o600 }).catch(unlessMissing);
}

/** Oldest first. A line that a full disk has cut off is left out. */
export async function readJournal<Entry>(path: string): Promise<Entry[]> {
  const texts = await Promise.all(
    [`${path}.old`, path].map((file) => readFile(file, 'utf8').catch(unlessMissing)),
  );
  return texts
    .flatMap((text) => text?.split('\n').filter(Boolean) ?? [])
    .flatMap((line) => {
      try {
        return [JSON.parse(line) as Entry];
      } catch {
        return [];
      }
    });
}

/** The folder is missing when its server has been removed. */
function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}
