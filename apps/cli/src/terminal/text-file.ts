import { createReadStream } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { reasonOf } from '#bootstrap/setup-error';
import { CliError } from './cli-error.js';

const MAX_MEBIBYTES = 64;
const PLAIN_REASONS: Record<string, string> = {
  ERR_ENCODING_INVALID_ENCODED_DATA: 'save it as UTF-8',
  ENOENT: 'there is no such file',
};

export const readTextFile = (file: string): Promise<string> => readText(createReadStream(file), file);

/** UTF-8, or UTF-16 with its byte-order mark as PowerShell writes it. Every line ends in a line feed. */
export async function readText(stream: Readable, name: string): Promise<string> {
  try {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > MAX_MEBIBYTES * 2 ** 20)
        throw new Error(`it is over ${MAX_MEBIBYTES} MiB`);
      chunks.push(chunk);
    }
    const bytes = Buffer.concat(chunks);
    const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch (error) {
    const reason = PLAIN_REASONS[(error as NodeJS.ErrnoException).code ?? ''] ?? reasonOf(error);
    throw new CliError('invalid', `Cannot read ${name}: ${reason}.`);
  }
}

/** Writes the file whole or not at all. A shell's ">" would empty it even if the command then failed. */
export async function writeWholeFile(file: string, content: string | AsyncIterable<Buffer>): Promise<void> {
  const draft = `${file}.${process.pid}.draft`;
  try {
    await writeFile(draft, content);
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw error instanceof CliError
      ? error
      : new CliError('invalid', `Cannot write ${file}: ${reasonOf(error)}.`);
  }
}
