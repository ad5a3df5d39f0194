import { Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Shape } from '../../api/api-types.js';
import { useShapes } from '../../api/definitions-hooks.js';
import { useIsReadOnly } from '../../api/workspace-context.js';
import { DialogButton } from '../../components/dialog-buttons.js';
import { CodeName } from '../../components/facts.js';
import { Loaded } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { shorten } from '../../text/formats.js';
import { RevealedText } from '../../text/revealed-text.js';
import type { ShapedConnection } from './shape-form.js';
import { ToolShape } from './tool-shape.js';

/** Every shape of a connection, also those whose tools have gone. */
export function ShapesSection({ connection }: { connection: ShapedConnection }): ReactNode {
  const shapes = useShapes(connection.kind, connection.id);
  return (
    <Section
      title="Shaped tools"
      description="Models are shown these with another name or description, or without their fixed arguments."
    >
      <Loaded from={shapes}>
        {({ items }) => (
          <Stack>
            {items.map((shape) => (
              <ShapeRow key={shape.tool} connection={connection} shape={shape} />
            ))}
            {items.length === 0 && (
              <Text size="sm" c="dimmed">
                No tool has a shape.
              </Text>
            )}
          </Stack>
        )}
      </Loaded>
    </Section>
  );
}

function ShapeRow({ connection, shape }: { connection: ShapedConnection; shape: Shape }): ReactNode {
  const { tool, name, exposedName, description, fixedArguments, warnings } = shape;
  const verb = useIsReadOnly() ? 'View' : 'Edit';
  return (
    <Group justify="space-between" align="flex-start" wrap="nowrap">
      <Stack gap={2} miw={0} style={{ overflowWrap: 'anywhere' }}>
        <Text size="sm">
          <CodeName>{tool}</CodeName>
          {name && (
            <>
              {' '}
              as <CodeName>{exposedName}</CodeName>
            </>
          )}
        </Text>
        {description && (
          <Text size="sm" c="dimmed">
            <RevealedText>{shorten(description.replace(/\s+/g, ' '), 200)}</RevealedText>
          </Text>
        )}
        {Object.keys(fixedArguments).length > 0 && (
          <Text size="sm">
            Fixed: <CodeName>{shorten(JSON.stringify(fixedArguments), 200)}</CodeName>
          </Text>
        )}
        {warnings.map((warning) => (
          <Text key={warning} size="sm" fw={500} role="note">
            <RevealedText>{warning}</RevealedText>
          </Text>
        ))}
      </Stack>
      <div>
        <DialogButton isForAuditors label={verb} title={`${verb} the shape of ${tool}`} look="row">
          {(close) => <ToolShape connection={connection} tool={tool} onDone={close} />}
        </DialogButton>
      </div>
    </Group>
  );
}
