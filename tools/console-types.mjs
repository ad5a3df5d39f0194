// node tools/run.mjs tools/console-types.mjs [--print]
// Writes the console's types from the registry's OpenAPI document, or prints them.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import openapiTypes, { astToString } from 'openapi-typescript';
import { format, resolveConfig } from 'prettier';
import { packageRoot } from './bootstrap/paths.mjs';
import { openApiDocument } from './reference/openapi-document.mjs';

const FILE = path.join(packageRoot, 'apps/console/src/api/generated-schema.ts');
const HEADER = "// Generated from the registry's OpenAPI document by `npm run generate`. Do not edit.\n\n";

// A field with a default may be left out of a request.
const types = astToString(await openapiTypes(await openApiDocument(), { defaultNonNullable: false }));
const source = await format(HEADER + types, { ...(await resolveConfig(FILE)), filepath: FILE });
if (process.argv.includes('--print')) process.stdout.write(source);
else writeFileSync(FILE, source);
