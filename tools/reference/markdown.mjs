export const code = (text) => `\`${text}\``;

/** For text that was not written as Markdown. */
export const plain = (text) => text.replace(/[\\*<[]/g, '\\$&');

export function table(head, rows) {
  const line = (cells) => `| ${cells.map((cell) => String(cell).replaceAll('|', '\\|')).join(' | ')} |`;
  return [head, head.map(() => '-'), ...rows].map(line).join('\n');
}
