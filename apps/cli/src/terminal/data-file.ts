import { CliError } from './cli-error.js';
import { readTextFile } from './text-file.js';

/** An object in JSON or YAML. The API says what is wrong with its fields. */
export async function readDataFile<Data extends object>(file: string): Promise<Data> {
  const [text, { parseDocument }] = await Promise.all([readTextFile(file), import('yaml')]);
  const document = parseDocument(text);
  // The parser's message would quote the file, which may be one with secrets that was given by mistake.
  const [error] = document.errors;
  if (error) throw new CliError('invalid', `${file} is not JSON or YAML at line ${error.linePos?.[0].line}.`);
  let data: unknown;
  try {
    data = document.toJS();
  } catch {
    throw new CliError('invalid', `${file} has a YAML alias that is unknown or used too often.`);
  }
  if (data && typeof data === 'object' && !Array.isArray(data)) return data as Data;
  throw new CliError('invalid', `${file} does not hold an object in JSON or YAML.`);
}
