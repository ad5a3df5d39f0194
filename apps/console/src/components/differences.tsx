import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './differences.module.css';
import { CodeName } from './facts.js';
import { JsonText } from './json/json-view.js';

interface Change {
  accepted: unknown;
  proposed: unknown;
  diff: { path: string; before?: unknown; after?: unknown }[];
}

/** With more differences than this, the two definitions are shown whole. */
const MAX_DIFFERENCES = 20;

export function Differences({ change: { accepted, proposed, diff } }: { change: Change }): ReactNode {
  const isItemised = accepted && diff.length > 0 && diff.length <= MAX_DIFFERENCES;
  const differences = isItemised
    ? diff
    : [{ path: '', before: accepted ?? undefined, after: proposed ?? undefined }];
  return (
    <Stack gap="sm">
      {differences.map(({ path, before, after }) => (
        <div key={path} className={classes.difference}>
          {path && (
            <div className={classes.path}>
              <CodeName>{path}</CodeName>
            </div>
          )}
          <Side name="Before" sign="−" value={before} />
          <Side name="After" sign="+" value={after} />
        </div>
      ))}
    </Stack>
  );
}

function Side({ name, sign, value }: { name: string; sign: string; value: unknown }): ReactNode {
  if (value === undefined) return null;
  return (
    <div role="group" aria-label={name} className={classes.side} data-side={name}>
      <span aria-hidden>{sign}</span>
      <JsonText json={JSON.stringify(value)} />
    </div>
  );
}
