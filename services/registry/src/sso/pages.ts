import { html, type Markup, page, type WayOn } from '../http/page-layout.js';
import type { FirstSignIn } from './loss.service.js';
import type { TestResult } from './sso-test.service.js';

export function firstSignInPage(first: FirstSignIn, cancelUrl: string): string {
  return page(
    'Before your first single sign-on',
    html`<p>
        <b>${first.email}</b> already has an account here. Toolgate cannot know that it was you who used it so
        far, so going on ends what it holds. This cannot be undone.
      </p>
      ${lossList(first)}
      <p>Afterwards you can make new keys, and connect again.</p>
      <form method="post"><button class="primary">Continue and end these</button></form>
      <a class="button" href="${cancelUrl}">Cancel</a>`,
  );
}

export function testResultPage(result: TestResult, wayOn: WayOn): string {
  const { failure, profile, hasRefreshToken, memberships = [], firstSignIn } = result;
  const joined = memberships.map(
    ({ workspace, role, groups }) =>
      html`<dd>
        ${`${workspace}: ${role.replace('_', ' ')}${groups.length > 0 ? `, in ${groups.join(', ')}` : ''}`}
      </dd>`,
  );
  const facts =
    profile &&
    html`<dl>
      <dt>Verified address</dt>
      <dd>${profile.email ?? 'None'}</dd>
      <dt>Groups at the provider</dt>
      <dd>${profile.groups.join(', ') || 'None'}</dd>
      <dt>The mappings give</dt>
      ${joined.length > 0 ? joined : html`<dd>No workspace</dd>`}
      <dt>Refresh token</dt>
      <dd>${hasRefreshToken ? 'Given' : 'None, so Toolgate could not ask whether this person has left'}</dd>
    </dl>`;
  const loses = firstSignIn && (firstSignIn.hasPassword || firstSignIn.losses.length > 0);
  return page(
    failure ? 'The test sign-in failed' : 'The test sign-in worked',
    html`${failure && html`<p role="alert">${failure}</p>`} ${facts}
      ${
        loses &&
        html`<p>At this person's first real sign-in:</p>
          ${lossList(firstSignIn)}`
      }
      <p class="note">
        Nothing was saved, and nobody was signed in to Toolgate. Close this tab to return to the settings that
        you tested.
      </p>`,
    wayOn,
  );
}

function lossList({ hasPassword, losses }: FirstSignIn): Markup {
  const all = [...(hasPassword ? ['The password stops working'] : []), ...losses];
  return html`<ul>
    ${all.map((loss) => html`<li>${loss}.</li>`)}
  </ul>`;
}
