import type { ReactNode } from 'react';
import { shorten } from './formats.js';
import { revealHidden } from './hidden-characters.js';
import classes from './revealed.module.css';

/** For text that others chose, such as a tool's name: it can neither hide anything nor reorder its neighbours. */
export function RevealedText({ children }: { children: string }): ReactNode {
  return (
    <bdi>
      {revealHidden(children).map(({ kind, text }, index) =>
        kind === 'visible' ? text : <HiddenCharacter key={index} escape={text} />,
      )}
    </bdi>
  );
}

/** A browser stalls on a million marks. */
export const MAX_PROSE_CHARACTERS = 10_000;

/** The same for running text, which keeps its lines. */
export function RevealedProse({ children }: { children: string }): ReactNode {
  const lines = shorten(children, MAX_PROSE_CHARACTERS).replaceAll('\t', '  ').split(/\r?\n/);
  return lines.map((line, index) => (
    <span key={index} className={classes.line}>
      <RevealedText>{line}</RevealedText>
    </span>
  ));
}

export function HiddenCharacter({ escape }: { escape: string }): ReactNode {
  return (
    <mark className={classes.hidden} dir="ltr" title="A character that cannot be seen">
      {escape}
    </mark>
  );
}
