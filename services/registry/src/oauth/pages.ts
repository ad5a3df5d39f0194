import type { SessionView } from '#admin/sign-in.schema';
import type { SignInMethods } from '#admin/sso.schema';
import { isReadOnly, suspensionNotice } from '../access/actor.js';
import { html, type Markup, page } from '../http/page-layout.js';
import { consoleLink, signInErrorPage } from '../http/sign-in-error-page.js';

/** Who asks, and for what. */
export interface Asker {
  name: string;
  /** The host of its metadata document, which unlike its name it cannot make up. */
  publisher?: string;
  redirectUri: URL;
  /** The one server that it asks for. */
  label?: string;
}

/** For an error after which it is not known where the person came from. */
export function errorPage(message: string, adminUrl: string): string {
  const advice = 'If you were connecting an MCP client, go back to it and connect again.';
  return signInErrorPage(message, advice, consoleLink(adminUrl));
}

export function connectedPage({ name }: Asker): string {
  return page(`${name} is connected`, html`<p>You can close this page.</p>`);
}

export function signInPage(
  { name }: Asker,
  { password, sso }: SignInMethods,
  ssoUrl: string,
  failed?: { email: string; message: string },
): string {
  const form = html`<form method="post">
    <label for="email">Email</label>
    <input id="email" name="email" type="email" autocomplete="username" required value="${failed?.email}" />
    <label for="password">Password</label>
    <input id="password" name="password" type="password" autocomplete="current-password" required />
    <button name="action" value="sign-in" class="${!sso && 'primary'}">Sign in</button>
    <small>
      Forgot your password? Ask an admin of your workspace for a reset link, which they make with the
      operator's admin key. ${sso !== null && `Once you have used ${sso.name}, it replaces your password.`}
    </small>
  </form>`;
  return page(
    'Sign in',
    html`<p>Sign in to decide whether <b>${name}</b> may use your tools.</p>
      ${failed && html`<p role="alert">${failed.message}</p>`}
      ${sso !== null && html`<a class="button primary" href="${ssoUrl}">Continue with ${sso.name}</a>`}
      ${password && form}`,
  );
}

export function codePage(ticket: string, alert?: string): string {
  return page(
    'Enter your code',
    html`<p>Your account has a second factor.</p>
      ${alert && html`<p role="alert">${alert}</p>`}
      <form method="post">
        <input type="hidden" name="ticket" value="${ticket}" />
        <label for="code">Code</label>
        <input id="code" name="code" autocomplete="one-time-code" maxlength="100" required autofocus />
        <button name="action" value="code" class="primary">Continue</button>
        <small
          >From your authenticator app, or a recovery code. If you have lost both, ask whoever runs this
          Toolgate to reset your second factor.</small
        >
        <button name="action" value="sign-out" class="link" formnovalidate>Use another account</button>
      </form>`,
  );
}

/** `shown` comes back with the form, and says whose page it was. */
export function consentPage(
  { name, publisher, redirectUri, label }: Asker,
  { email, workspaces: all, suspendedIn, needsSecondFactorIn }: SessionView,
  shown: string,
  adminUrl: string,
  alert?: string,
): string {
  const workspaces = all.filter((each) => !isReadOnly(each) && !needsSecondFactorIn.includes(each.id));
  const notices = [
    ...suspendedIn.map(({ id }) => suspensionNotice(id)),
    ...needsSecondFactorIn.map(
      (id) =>
        html`The workspace "${id}" requires a second factor of you.
          <a href="${adminUrl}/workspaces/${id}" target="_blank">Set one up</a>, and then
          <a href="">load this page again</a>.`,
    ),
    ...all
      .filter(isReadOnly)
      .map(({ id }) => `In the workspace "${id}" you are an auditor, and call no tools.`),
  ];
  const isWeb = /^https?:$/.test(redirectUri.protocol);
  const destination = isWeb ? redirectUri.host : `${redirectUri.protocol}//${redirectUri.host}`;
  const warning =
    redirectUri.protocol === 'https:'
      ? `Allow this only if you trust ${destination} and have just asked it to connect.`
      : 'Access goes to a program on this device, and any program can use this name. Allow this only if you have just asked it to connect.';
  return page(
    `Connect ${name}?`,
    html`<p>It will call tools as you, within your workspace's rules, until you revoke it.</p>
      ${alert && html`<p role="alert">${alert}</p>`}
      <form method="post">
        <input type="hidden" name="shown" value="${shown}" />
        <dl>
          <dt>Signed in as</dt>
          <dd>${email}</dd>
          <dt>Client</dt>
          <dd>${publisher ? `Published by ${publisher}` : 'Named by itself, not verified'}</dd>
          <dt>Returns you to</dt>
          <dd>${destination}</dd>
          <dt>Can use</dt>
          <dd>${label ? `The server "${label}"` : 'All servers that are switched on for you'}</dd>
        </dl>
        ${notices.map((notice) => html`<p class="note">${notice}</p>`)}
        ${(workspaces.length > 0 || notices.length === 0) && workspaceField(workspaces)}
        <p class="note">${warning}</p>
        <div class="row">
          <button name="action" value="deny" formnovalidate>Deny</button>
          ${workspaces.length > 0 && html`<button name="action" value="allow" class="primary">Allow</button>`}
        </div>
        <button name="action" value="sign-out" class="link" formnovalidate>Use another account</button>
      </form>`,
  );
}

function workspaceField(workspaces: SessionView['workspaces']): Markup {
  // Its admins choose a workspace's name, so two can look alike. Ids are unique.
  const titleOf = ({ id, name }: SessionView['workspaces'][number]): string =>
    name === id ? id : `${name} (${id})`;
  const [first] = workspaces;
  if (!first) return html`<p role="alert">You belong to no workspace. Ask an admin for access.</p>`;
  if (workspaces.length === 1) {
    return html`<dl>
        <dt>Workspace</dt>
        <dd>${titleOf(first)}</dd>
      </dl>
      <input type="hidden" name="workspace" value="${first.id}" />`;
  }
  return html`<label for="workspace">Workspace</label>
    <select id="workspace" name="workspace" required>
      <option value="">Choose one</option>
      ${workspaces.map((workspace) => html`<option value="${workspace.id}">${titleOf(workspace)}</option>`)}
    </select>`;
}
