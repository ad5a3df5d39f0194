import { html, page, type WayOn } from './page-layout.js';

export function consoleLink(adminUrl: string): WayOn {
  return { label: 'Open the console', href: `${adminUrl}/` };
}

export function signInErrorPage(message: string, advice: string, ...waysOn: WayOn[]): string {
  return page(
    'Could not sign in',
    html`<p role="alert">${message}</p>
      <p>${advice}</p>`,
    ...waysOn,
  );
}
