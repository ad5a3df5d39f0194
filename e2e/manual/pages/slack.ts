import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { SlackMock } from '#testing/slack-mock';

export async function prepare({ folder }) {
  const { botToken, appToken, channel } = (await SlackMock.start()).settings;
  writeFileSync(path.join(folder, 'slack-tokens.env'), `botToken=${botToken}\nappToken=${appToken}\n`);
  return { C0123456789: channel };
}
