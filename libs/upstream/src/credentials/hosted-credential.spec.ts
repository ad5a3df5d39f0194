import { maskedFormsOf } from './hosted-credential.js';

it('masks a value without the line break that its file ended in', () => {
  expect(maskedFormsOf(['hunter22\n'])).toContain('hunter22');
});
