import { readFileSync } from 'node:fs';
import { manifestOf } from './manifest.js';

test("the manual's manifest is the one that the default workspace is given", () => {
  expect(JSON.parse(readFileSync('docs/slack-manifest.json', 'utf8'))).toEqual(manifestOf('default'));
});
