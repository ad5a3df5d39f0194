import { z } from 'zod';
import { settingGroups } from '#infrastructure/settings';
import { code, table } from './markdown.mjs';

const INTRODUCTION = `# Settings

This page lists every environment variable that Toolgate's services read. Sizes are given in bytes, and lists are
separated by commas. \`npm start\`, Compose and the Helm chart fill in the last table for you.
[Configuration](configuration.md) explains how settings are read and how the limits work together, and the
[glossary](../concepts/glossary.md) explains the services' names.`;

function amount(name, number) {
  if (!name.includes('_BYTES')) return String(number);
  const power = [3, 2, 1, 0].find((each) => number % 1024 ** each === 0);
  return `${number / 1024 ** power} ${['bytes', 'KiB', 'MiB', 'GiB'][power]}`;
}

function defaultOf(name, schema) {
  const { success, data } = schema.safeParse(undefined);
  if (!success) return 'required';
  if (typeof data === 'number') return amount(name, data);
  return typeof data === 'string' ? code(data) : '';
}

function rowOf([name, schema]) {
  const { maximum } = z.toJSONSchema(schema, { unrepresentable: 'any' });
  const isBounded = maximum < Number.MAX_SAFE_INTEGER && !name.endsWith('_PORT');
  const bound = isBounded ? ` At most ${amount(name, maximum)}.` : '';
  return [code(name), defaultOf(name, schema), schema.description + bound];
}

export const settingsPage = () => [
  INTRODUCTION,
  ...Object.entries(settingGroups).flatMap(([title, group]) => [
    `## ${title}`,
    table(['Variable', 'Default', 'Meaning'], Object.entries(group).map(rowOf)),
  ]),
];
