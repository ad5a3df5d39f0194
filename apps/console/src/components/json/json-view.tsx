import { Alert, Button, Group, Pagination, Paper, Stack, Text, Title } from '@mantine/core';
import { Download, EyeOff } from 'lucide-react';
import { memo, type ReactNode, useMemo, useRef, useState } from 'react';
import { formatCount } from '../../text/formats.js';
import { HiddenCharacter } from '../../text/revealed-text.js';
import { type Line, outlineOf, Part } from './json-layout.js';
import classes from './json.module.css';

interface JsonTextProps {
  json: string;
  /** Said beside the number of parts, if there are several. */
  partsNote?: string;
}

/** Memoised, because the page around it renders at every poll. */
export const JsonView = memo(function JsonView({
  title,
  fileName,
  ...text
}: JsonTextProps & { title: string; fileName: string }): ReactNode {
  return (
    <Paper component="section" aria-label={title} p="lg">
      <Group justify="space-between" mb="sm">
        <Title order={2}>{title}</Title>
        <Button
          variant="default"
          size="xs"
          leftSection={<Download size={14} />}
          onClick={() => download(text.json, fileName)}
        >
          Download
        </Button>
      </Group>
      <JsonText {...text} />
    </Paper>
  );
});

/** JSON that somebody else wrote: with every digit, with what cannot be seen, and in parts if it is long. */
export function JsonText({ json, partsNote }: JsonTextProps): ReactNode {
  const { partStarts, hiddenCharacters } = useMemo(() => outlineOf(json), [json]);
  const [wantedPart, setPartNumber] = useState(1);
  const partNumber = Math.min(wantedPart, partStarts.length);
  const top = useRef<HTMLDivElement>(null);
  const { lines } = new Part(json, partStarts[partNumber - 1]!);
  return (
    <Stack gap="sm" ref={top} tabIndex={-1} className={classes.top}>
      {hiddenCharacters > 0 && (
        <Alert color="yellow" icon={<EyeOff size={18} />}>
          {hiddenCharacters === 1
            ? 'One character here is invisible or changes the direction of text. It is highlighted and shown by its code.'
            : `${formatCount(hiddenCharacters)} characters here are invisible or change the direction of text. Each is highlighted and shown by its code.`}
        </Alert>
      )}
      {partStarts.length > 1 && (
        <PartPicker note={partsNote} total={partStarts.length} value={partNumber} onChange={setPartNumber} />
      )}
      <div className={classes.code} role="code">
        {lines.map((line, index) => (
          <CodeLine key={index} line={line} />
        ))}
      </div>
      {/* Next to the decision, so that padding cannot make the first part pass for the whole. */}
      {partNumber < partStarts.length && (
        <Button
          variant="light"
          color="yellow"
          onClick={() => {
            setPartNumber(partNumber + 1);
            top.current?.focus({ preventScroll: true });
            top.current?.scrollIntoView();
          }}
        >
          There is more: show part {formatCount(partNumber + 1)}
        </Button>
      )}
    </Stack>
  );
}

function PartPicker({
  note,
  ...picker
}: {
  note?: string;
  total: number;
  value: number;
  onChange(value: number): void;
}): ReactNode {
  return (
    <Group justify="space-between" gap="xs">
      <Text size="sm" role="status">
        <b>
          Part {formatCount(picker.value)} of {formatCount(picker.total)}.
        </b>{' '}
        {note}
      </Text>
      <Pagination
        {...picker}
        withEdges
        withPages={false}
        getControlProps={(control) => ({ 'aria-label': `Show the ${control} part` })}
      />
    </Group>
  );
}

function CodeLine({ line: { depth, pieces } }: { line: Line }): ReactNode {
  return (
    // Capped, so that deep nesting cannot push a value out of sight.
    <div className={classes.line} style={{ paddingLeft: `min(${depth * 2}ch, 50%)` }}>
      {pieces.map(({ kind, text }, index) =>
        kind === 'hidden' ? (
          <HiddenCharacter key={index} escape={text} />
        ) : (
          <span key={index} className={text === '\\n' && kind === 'layout' ? classes.newline : classes[kind]}>
            {text}
          </span>
        ),
      )}
    </div>
  );
}

export function download(content: BlobPart, fileName: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  link.download = fileName;
  link.click();
  URL.revokeObjectURL(link.href);
}
