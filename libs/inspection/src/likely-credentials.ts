import { secrets } from './built-in/secrets.js';

const CREDENTIAL_NAME =
  /(TOKEN|SECRET|PASS(WORD|WD|PHRASE)|(API|ACCESS|SECRET|PRIVATE)_?KEY|(^|_)(PASS|PAT|CREDENTIALS?|COOKIE|AUTHORIZATION)|_PWD)$/i;
/** Also the names of a sort key or a project's key, so the value must look random too. */
const DOUBTFUL_NAME = /(^|_)(KEY|AUTH)$/i;
const RANDOM = /^(?=.*\d)\S{16,}$/;
const SWITCH_OR_PATH = /^(|true|false|yes|no|on|off|none|[01]|(~|\.{0,2})\/[\w./-]*|\$\{?\w+\}?)$/i;
const IN_TEXT =
  /\bBearer\s+[\w.~+/-]{12}|:\/\/[^\s:/@]*:(?![$\d]+[?#,;]|\$)[^\s@/]+@|[?&](api_?key|token|password)=[^&$]/i;

/** Whether a variable or an option seems to hold a credential, by its name or by its value. */
export function isLikelyCredential(name: string, value: string): boolean {
  const word = name.replaceAll('-', '_');
  const isNamed = CREDENTIAL_NAME.test(word) || (DOUBTFUL_NAME.test(word) && RANDOM.test(value));
  return (
    (isNamed && !SWITCH_OR_PATH.test(value)) ||
    IN_TEXT.test(value) ||
    Iterator.from(secrets.find(value, 0)).some((span) => span !== undefined)
  );
}

/** The index of the first argument that seems to hold a credential, or -1. */
export function findCredentialArgument(args: string[]): number {
  return args.findIndex((argument, at) => {
    const [, name, value] = /^-{0,2}([\w-]+)=(.*)$/s.exec(argument) ?? [];
    if (name) return isLikelyCredential(name, value!) || isLikelyCredential('', argument);
    const option = argument.startsWith('-') ? undefined : /^--(?!no-)([\w-]+)$/.exec(args[at - 1] ?? '')?.[1];
    return isLikelyCredential(option ?? '', argument);
  });
}
