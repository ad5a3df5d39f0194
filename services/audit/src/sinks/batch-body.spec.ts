import { batchBody } from './batch-body.js';

const time = new Date('2027-01-01T00:00:00.123Z');
const stored = (record) => [{ sequence: 7, hash: 'h', body: JSON.stringify(record), time, storedAt: time }];

test.each(['http', 'otlp'] as const)(
  '%s leaves out the arguments that release 0.1.0 kept in the chain',
  (type) => {
    const body = batchBody({ type, workspace: 'w' }, stored({ tool: 'pay', arguments: '{"iban":1}' }));
    expect(body).toMatch(/pay.*omitted/);
    expect(body).not.toContain('iban');
  },
);

test('OTLP has 64-bit numbers as text, and only a well-formed trace id', () => {
  const logRecordOf = (record) =>
    JSON.parse(batchBody({ type: 'otlp', workspace: 'w' }, stored(record))).resourceLogs[0].scopeLogs[0]
      .logRecords[0];
  expect(logRecordOf({ tool: 'pay', traceId: 'ab'.repeat(16) })).toMatchObject({
    timeUnixNano: '1798761600123000000',
    traceId: 'ab'.repeat(16),
    attributes: [
      { key: 'log.record.uid', value: { stringValue: 'h' } },
      { key: 'toolgate.sequence', value: { intValue: '7' } },
      { key: 'toolgate.tool', value: { stringValue: 'pay' } },
    ],
  });
  expect(logRecordOf({ traceId: 'x' })).not.toHaveProperty('traceId');
});
