import { errorDescriptions } from '#contracts/error-descriptions';
import { errorStatus } from '#contracts/errors';
import { code, table } from './markdown.mjs';

const INTRODUCTION = `# Error codes

This page lists every code that an error of Toolgate can have, with its meaning and what to do. Codes are stable, so
programs may depend on them. The message beside a code is for people and models, and may change.

The admin API gives the code as \`code\` in a problem document, with the HTTP status below. Over MCP it is in
\`toolgate/error\`, as [Protocol](protocol.md) describes. A failed call also has \`ran\`, which says whether the tool has
run: \`no\`, \`unknown\` or \`yes\`. Only \`no\` makes a repeat safe. An upstream is the MCP server or API behind Toolgate.`;

export const errorsPage = () => [
  INTRODUCTION,
  table(
    ['Code', 'Status', 'Meaning', 'What to do'],
    Object.keys(errorStatus)
      .sort()
      .map((name) => [code(name), errorStatus[name], ...errorDescriptions[name]]),
  ),
];
