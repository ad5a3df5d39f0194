import type { ReactNode } from 'react';
import { useWorkspace } from '../api/workspace-context.js';
import { RevealedText } from '../text/revealed-text.js';
import { PlaceLink } from './links.js';

interface TimelineLinkProps {
  of: 'agent' | 'person';
  name: string;
  onClick?(): void;
}

/** A caller's name, which leads those who may see all calls to its timeline. */
export function TimelineLink({ of, name, onClick }: TimelineLinkProps): ReactNode {
  const text = <RevealedText>{name}</RevealedText>;
  if (!useWorkspace().oversees) return text;
  return (
    <PlaceLink
      inherit
      to="timeline"
      search={{ [of]: name }}
      aria-label={`Timeline of ${name}`}
      onClick={onClick}
    >
      {text}
    </PlaceLink>
  );
}
