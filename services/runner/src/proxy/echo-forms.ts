/** Anything shorter would turn up in honest answers by chance. */
const MIN_LENGTH = 6;

export interface EchoForm {
  bytes: Buffer;
  /** In base64, the character before and the one after can each hold some bits of the value. */
  spills: { before: boolean; after: boolean };
}

/** What the JSON writers of Go, Gson, .NET and Python escape beyond the necessary. */
const ESCAPED_IN_JSON = [/[<>&]/g, /[<>&=']/g, /[<>&+'`\x7f-\uffff]|\\"/g, /[\x7f-\uffff]/g];

/**
 * How a host may quote a value. No form depends on what a program has sent: it could otherwise test a guess, by
 * whether an earlier echo is then masked differently.
 */
export function echoFormsOf(values: string[]): EchoForm[] {
  const parts = values.flatMap((value) => [value.trim(), value.trim().replace(/^[A-Za-z]+ +(?=\S+$)/, '')]);
  const forms = new Map<string, EchoForm['spills']>();
  for (const part of new Set(parts.filter(({ length }) => length >= MIN_LENGTH))) {
    for (const { text, ...spills } of [{ text: part, before: false, after: false }, ...inBase64(part)])
      for (const form of [text, ...inJson(text), ...inUrl(text), inHtml(text)]) forms.set(form, spills);
  }
  return [...forms].map(([text, spills]) => ({ bytes: Buffer.from(text), spills }));
}

/** The characters that the value alone decides, at each of the three places where it can begin in a longer text. */
function inBase64(value: string): ({ text: string } & EchoForm['spills'])[] {
  return [0, 1, 2].flatMap((offset) => {
    const bytes = Buffer.concat([Buffer.alloc(offset), Buffer.from(value)]);
    return (['base64', 'base64url'] as const).map((alphabet) => ({
      text: bytes.toString(alphabet).slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3)),
      before: offset > 0,
      after: bytes.length % 3 > 0,
    }));
  });
}

function inJson(text: string): string[] {
  const quote = (inner: string): string => JSON.stringify(inner).slice(1, -1);
  const hex = (match: string): string =>
    match
      .charCodeAt(match.length - 1)
      .toString(16)
      .padStart(4, '0');
  const plain = quote(text);
  const forms = ESCAPED_IN_JSON.flatMap((pattern) => [
    plain.replace(pattern, (match) => `\\u${hex(match)}`),
    plain.replace(pattern, (match) => `\\u${hex(match).toUpperCase()}`),
  ]);
  return [plain, ...forms]
    .flatMap((form) => [form, form.replaceAll('/', '\\/')])
    .flatMap((form) => [form, quote(form)]);
}

function inUrl(text: string): string[] {
  const value = text.toWellFormed();
  const component = encodeURIComponent(value);
  const strict = component.replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
  const field = new URLSearchParams({ '': value }).toString().slice(1);
  return [encodeURI(value), component, strict, strict.replaceAll('%2F', '/'), field].flatMap((form) => [
    form,
    form.replace(/%../g, (escape) => escape.toLowerCase()),
    form.replaceAll('%', '%25'),
  ]);
}

function inHtml(text: string): string {
  const entities: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": '#39' };
  return text.replace(/[&<>"']/g, (sign) => `&${entities[sign]};`);
}
