import { Alert } from '@mantine/core';
import { MessageSquareText, ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Approval } from '../../api/api-types.js';
import { RevealedProse, RevealedText } from '../../text/revealed-text.js';

/** What the rules that ask for a review say. The requester's own words must not pass for a manager's. */
export function RuleNotes({ rules }: Pick<Approval, 'rules'>): ReactNode {
  return rules.map(({ id, name, message, own }) => (
    <Alert
      key={id}
      role="note"
      color={own ? 'gray' : 'indigo'}
      icon={own ? <MessageSquareText size={18} /> : <ScrollText size={18} />}
      title={
        <span>
          {own ? 'A rule that the requester wrote' : name ? 'Rule' : 'The rule says'}
          {name && <RevealedText>{`: ${name}`}</RevealedText>}
        </span>
      }
    >
      {message && <RevealedProse>{message}</RevealedProse>}
    </Alert>
  ));
}
