import type { Payload } from '#admin/payload.schema';

const WITHHELD: Record<NonNullable<Payload['withheld']>, string> = {
  personal: "This is a call to a personal connection, so its arguments and result are its owner's.",
  erased: 'Its arguments and result have been erased.',
  expired: 'Its arguments and result are no longer kept.',
};

export function payloadLines(payload: Payload): string[] {
  const { withheld, result, resultKind, resultEncoding, resultContentType, resultBytes, status } = payload;
  if (withheld) return [WITHHELD[withheld]];
  const facts = [
    resultKind === 'error' && 'an error',
    status && `HTTP ${status}`,
    resultContentType,
    payload.resultCut ? `only the beginning of ${resultBytes} bytes` : `${resultBytes} bytes`,
    resultEncoding === 'base64' && 'as base64',
  ].filter(Boolean);
  return [
    `Arguments: ${payload.arguments ?? 'not kept'}`,
    ...(result === null ? ['Result: not kept'] : [`Result (${facts.join(', ')}):`, ...result.split('\n')]),
  ];
}
