import type { ReactNode } from 'react';
import { useShapes } from '../../api/definitions-hooks.js';
import { Loaded } from '../../components/loaded.js';
import { ShapeForm, type ShapedConnection } from './shape-form.js';

/** The form for one tool, with the shape that it has now. */
export function ToolShape({
  connection,
  tool,
  onDone,
}: {
  connection: ShapedConnection;
  tool: string;
  onDone?(): void;
}): ReactNode {
  const shapes = useShapes(connection.kind, connection.id);
  return (
    <Loaded from={shapes}>
      {({ items }) => {
        const shape = items.find((each) => each.tool === tool);
        // It starts anew when the shape changes, so that saving cannot undo what somebody else has fixed meanwhile.
        return (
          <ShapeForm
            key={JSON.stringify(shape)}
            connection={connection}
            tool={tool}
            shape={shape}
            onDone={onDone}
          />
        );
      }}
    </Loaded>
  );
}
