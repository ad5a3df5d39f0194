import { allBut, byName } from './shared/rules.mjs';

export { discoveryOperations as operations } from '../formats/discovery.mjs';

export const classify = byName([
  ['forms.responses.readonly', /^GET .*\.responses\./],
  ['forms.body.readonly', /^GET /],
  ['forms.watch', /\.watches\./],
  ['forms.publish', /\.setPublishSettings$/],
  ['forms.body', /\.(create|batchUpdate)$/],
]);

export const typed = allBut();
