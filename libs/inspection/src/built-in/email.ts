import { type Detector, matchAt, matchesOf } from '../detector.js';

/** Scripts that are written without spaces are left out, or an address would take its sentence with it. */
const LETTER = String.raw`\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}`;
const AT = /@/g;
const LOCAL = new RegExp(
  String.raw`(?<=([${LETTER}\d_](?:[${LETTER}\d_.+-]|(?<=[${LETTER}])'){0,63}))`,
  'uy',
);
const DOMAIN = new RegExp(
  String.raw`(?:[${LETTER}\d][${LETTER}\d-]{0,62}\.){1,6}(?:xn--[a-z\d]{2,20}|[${LETTER}]{2,24})`,
  'uy',
);
/** Such as `icon@2x.png` and `fix@1.2.patch`. None of these is a top-level domain. */
const FILE = /\.(?:png|jpe?g|gif|svg|webp|avif|[cm]?js|tsx?|json|css|html|tgz|patch)$/i;
/** What comes before the host in a URL is a user or a password. */
const IN_URL = /(?<=:\/\/[^\s/?#@"',]{1,80})/y;

export const email: Detector = {
  name: 'email',
  *find(text, from) {
    for (const { index } of matchesOf(AT, text, from)) {
      const domain = matchAt(DOMAIN, text, index + 1)?.[0];
      if (!domain) continue;
      const local =
        FILE.test(domain) || matchAt(IN_URL, text, index) ? undefined : matchAt(LOCAL, text, index)?.[1];
      yield local ? { start: index - local.length, end: index + 1 + domain.length } : undefined;
    }
  },
};
