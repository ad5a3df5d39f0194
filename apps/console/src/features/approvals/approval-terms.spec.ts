import { consequenceOf, termOf } from './approval-terms.js';

test.each([
  [{ status: 'approved', state: 'ready' }, 'Approved', /has not run yet/],
  [{ status: 'approved', state: 'ready', effect: 'block' }, 'Approved', /will not run/],
  [{ status: 'approved', outcome: 'success', ran: 'yes' }, 'Ran', /reported success/],
  [{ status: 'approved', outcome: 'error', ran: 'yes' }, 'Ran, with an error', /with an error/],
  [{ status: 'approved', outcome: 'failed', ran: 'yes' }, 'Ran, with an error', /^The call ran, but/],
  [{ status: 'approved', outcome: 'expired', ran: 'no' }, 'Did not run', /did not collect/],
  [{ status: 'approved', outcome: 'cancelled', ran: 'unknown' }, 'May have run', /may have run/],
  [{ status: 'expired', outcome: 'expired', ran: 'no' }, 'Expired', /Nobody decided/],
  [{ status: 'denied', outcome: 'denied', ran: 'no' }, 'Denied', /not made/],
  // After a restore, and as format 1 stored a call that a rule came to allow.
  [{ status: 'cancelled', outcome: 'unknown', ran: 'unknown' }, 'May have run', /may have run/],
  [{ status: 'cancelled', outcome: 'answered', ran: 'yes' }, 'Ran', /was made/],
])('%j', (approval, label, consequence) => {
  expect(termOf(approval).label).toBe(label);
  expect(consequenceOf(approval)).toMatch(consequence);
});
