import { hash } from 'node:crypto';

/** Text that is already safe to put in a page. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = string | Markup | Markup[] | false | undefined;

/** A template whose strings are escaped. */
export function html(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  const render = (part: Exclude<Part, Markup[]>): string =>
    part instanceof Markup
      ? part.text
      : (part || '').replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return new Markup(
    String.raw({ raw: literals }, ...parts.map((part) => [part].flat().map(render).join(''))),
  );
}

const STYLE = `
:root { color-scheme: light dark; --line: light-dark(#c4c9d1, #4a505b); --dim: light-dark(#555c68, #aab1bd); }
* { box-sizing: border-box; }
body { margin: 0; padding: 6vh 16px; font: 16px/1.5 system-ui, sans-serif;
  background: light-dark(#f4f5f7, #16181d); color: light-dark(#1a1d23, #eceef2); }
main { max-width: 440px; margin: auto; padding: 28px; border-radius: 12px; overflow-wrap: anywhere;
  background: light-dark(#fff, #22252c); box-shadow: 0 1px 4px #0003; }
header { font-weight: 700; color: var(--dim); }
h1 { margin: 8px 0; font-size: 1.4rem; line-height: 1.3; }
p, dl { margin: 12px 0; }
dt, label, small { display: block; margin-top: 12px; font-size: .875rem; color: var(--dim); }
dd { margin: 0; font-weight: 600; }
input, select, button, .button { display: block; width: 100%; min-height: 44px; padding: 9px 12px; font: inherit;
  color: inherit; background: light-dark(#fff, #22252c); border: 1px solid var(--line); border-radius: 8px; }
button, .button { margin-top: 16px; font-weight: 600; text-align: center; text-decoration: none; cursor: pointer; }
.primary { color: #fff; background: #3b5bdb; border-color: #3b5bdb; }
.link { width: auto; min-height: 0; margin: 16px auto 0; border: 0; font-weight: 400; text-decoration: underline; }
.row { display: flex; gap: 12px; }
.note, [role=alert] { padding: 10px 12px; border-radius: 8px; font-size: .875rem; background: light-dark(#fff4d6, #413716); }
[role=alert] { background: light-dark(#ffe3e3, #4d2226); }
`;
const STYLE_ELEMENT = new Markup(`<style>${STYLE}</style>`);

export const PAGE_HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  // No form-action: browsers apply it to every redirect after a form, and the client's own are not known here.
  'content-security-policy': `default-src 'none'; style-src 'sha256-${hash('sha256', STYLE, 'base64')}'; base-uri 'none'; frame-ancestors 'none'`,
  'x-frame-options': 'DENY',
  'x-content-type-options': 'nosniff',
  // With no-referrer a browser would withhold the Origin of our own forms.
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
};

/** A link by which a person goes on from a page. */
export interface WayOn {
  label: string;
  href: string;
}

/** The first of `waysOn` is the one that most people want. */
export function page(title: string, content: Markup, ...waysOn: WayOn[]): string {
  const links = waysOn.map(
    ({ label, href }, index) =>
      html`<a class="${index === 0 ? 'button primary' : 'button'}" href="${href}">${label}</a>`,
  );
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · Toolgate</title>
        ${STYLE_ELEMENT}
      </head>
      <body>
        <main>
          <header>Toolgate</header>
          <h1>${title}</h1>
          ${content} ${links}
        </main>
      </body>
    </html>`.text;
}
