import type { StreamableFile } from '@nestjs/common';
import { arrayPieces, objectPieces, type Pieces } from '#contracts/large-json/join-json';
import { NO_SHARE } from '#infrastructure/fair-limiter';
import { diffDefinitions } from '../catalogues/definition-diff.js';
import { jsonStream } from '../catalogues/json-stream.js';
import type { ProviderChange, Side } from '../tables/operation.entity.js';
import { withOperation } from './packed-definition.js';

export function changePage(changes: ProviderChange[]): StreamableFile {
  return jsonStream(objectPieces({ nextCursor: null }, { items: changePieces(changes) }), NO_SHARE);
}

/** The JSON of a list of `ProviderChangeView`. */
export function changePieces(changes: ProviderChange[]): Pieces {
  return arrayPieces(changes, ({ id, name, change, before, after, fields }) => {
    const [accepted, proposed] = fields
      ? [JSON.stringify(fields.before), JSON.stringify(fields.after)]
      : [jsonOf(before), jsonOf(after)];
    const diff = change === 'changed' ? diffPieces(accepted, proposed) : ['[]'];
    return objectPieces({ id, name, change }, { accepted: [accepted], proposed: [proposed], diff });
  });
}

function jsonOf(side?: Side): string {
  if (!side) return 'null';
  const { endpoint, name, scope, scopeFields, operation } = side;
  return [
    ...withOperation(
      { endpoint, name, scope, risk: scopeFields.risk, labels: scopeFields.labels },
      () => operation?.json,
    ),
  ].join('');
}

/** An empty piece gives whoever writes the answer a chance to pause. */
function* diffPieces(accepted: string, proposed: string): Pieces {
  const diffing = diffDefinitions(Buffer.from(accepted), Buffer.from(proposed));
  let step = diffing.next();
  for (; !step.done; step = diffing.next()) yield '';
  yield JSON.stringify(step.value);
}
