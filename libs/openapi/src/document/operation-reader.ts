import type { JsonObject } from '#contracts/json';
import { type Operation, operationSchema } from '#contracts/providers/operation';
import { BadOperation } from './faults.js';
import { FlatSchemas } from './flat-schema.js';
import { acceptOf, bodyOf, type GivenBody, swaggerBodyOf } from './media.js';
import type { ApiOperation } from './operations.js';
import { declaredParameters, type GivenParameter, parametersOf } from './parameters.js';
import type { References } from './references.js';
import { type Detail, SchemaWriter, TOO_LARGE } from './schema-writer.js';
import { hasHiddenText, isStorable, lineOf, proseOf, textsOf } from './text.js';

/** For the arguments of one operation, as JSON. */
export const MAX_SCHEMA_BYTES = 8000;
/** The names of the arguments and of the body's fields are kept, even if they alone take more than that. */
const MAX_NAMES_BYTES = 24_000;
const MAX_DESCRIPTION = 1000;

const NAMES_ONLY: Detail = { depth: 1, prose: 0, nestedProse: 0, enumValues: 0, isBare: true };
/** The first that fits is taken. */
const DETAILS: Detail[] = [
  { depth: 8, prose: 1000, nestedProse: 300, enumValues: 300 },
  { depth: 6, prose: 300, nestedProse: 100, enumValues: 100 },
  ...[5, 3, 2].map((depth) => ({ depth, prose: 200, nestedProse: 0, enumValues: 40 })),
  { depth: 2, prose: 80, nestedProse: 0, enumValues: 20 },
  ...[200, 80, 0].map((prose) => ({ depth: 1, prose, nestedProse: 0, enumValues: 20 })),
];

export interface ReadOptions {
  /** Headers that Toolgate sets itself, such as the credential's, in lower case. They are no arguments. */
  suppliedHeaders?: string[];
  maxBytes?: number;
  /** Leaves out the summary and every description. */
  withoutProse?: boolean;
}

type Arguments = Pick<Operation, 'parameters' | 'body'>;

/** Makes the operations of one document into what Toolgate stores. */
export class OperationReader {
  private readonly schemas: FlatSchemas;

  constructor(
    private readonly document: JsonObject,
    private readonly references: References,
  ) {
    this.schemas = new FlatSchemas(references);
  }

  /** Throws `BadOperation`. The path parameters are named after the variables of `given.path`. */
  read(given: ApiOperation, options: ReadOptions = {}): Operation {
    const { document, references } = this;
    const { definition, item, method } = given;
    const declared = declaredParameters(given, references);
    const parameters = parametersOf(given, declared, options.suppliedHeaders ?? []);
    const requestBody =
      definition.requestBody ?? swaggerBodyOf(declared, definition.consumes ?? document.consumes);
    const body = bodyOf(method, references.follow(requestBody), this.schemas);
    const tags = textsOf(definition.tags).flatMap((tag) => lineOf(tag, 200) ?? []);
    const proseLength = options.withoutProse ? 0 : Math.min(MAX_DESCRIPTION, options.maxBytes ?? Infinity);
    const operation = withoutGaps({
      summary: lineOf(proseOf(definition.summary ?? item.summary, Math.min(proseLength, 300)), 300),
      description: proseOf(definition.description ?? item.description, proseLength),
      tags:
        tags.length > 0 ? [...new Set(tags.filter((tag) => !hasHiddenText(tag)))].slice(0, 20) : undefined,
      accept: acceptOf(given, definition.produces ?? document.produces, references),
      ...this.fitted(parameters, body, options),
    });
    const fault = operationSchema.safeParse(operation).error?.issues[0];
    if (fault) throw new BadOperation(`${fault.path.join('.').slice(0, 200)}: ${fault.message}`);
    if (!isStorable(operation)) throw new BadOperation('a name in it has a character that cannot be stored');
    return operation;
  }

  private fitted(parameters: GivenParameter[], body: GivenBody | undefined, options: ReadOptions): Arguments {
    const { maxBytes = MAX_SCHEMA_BYTES, withoutProse } = options;
    const attempts: [Detail, number][] = [
      ...DETAILS.map((detail): [Detail, number] => [detail, maxBytes]),
      [NAMES_ONLY, MAX_NAMES_BYTES],
      [{ ...NAMES_ONLY, depth: 0 }, MAX_NAMES_BYTES],
    ];
    for (const [detail, limit] of attempts) {
      try {
        const wanted = withoutProse ? { ...detail, prose: 0, nestedProse: 0 } : detail;
        const written = this.written(parameters, body, wanted, limit);
        if (Buffer.byteLength(JSON.stringify(written)) <= limit) return written;
      } catch (error) {
        if (error !== TOO_LARGE) throw error;
      }
    }
    throw new BadOperation(`its arguments take more than ${MAX_NAMES_BYTES} bytes, even without detail`);
  }

  private written(
    parameters: GivenParameter[],
    body: GivenBody | undefined,
    detail: Detail,
    limit: number,
  ): Arguments {
    const writer = new SchemaWriter(this.schemas, detail, limit);
    const write = <Given extends GivenParameter | GivenBody>(
      given: Given,
    ): Given & { description?: string; schema: JsonObject } => {
      const { description: own, ...schema } = writer.write(given.schema);
      const stated = proseOf(given.description, detail.prose);
      // One description is enough, but the hint at a format must not be lost with the other.
      const hint = stated && /Format: [\w-]+\.$/.exec((own as string | undefined) ?? '')?.[0];
      const description = stated ? [stated, hint].filter(Boolean).join(' ') : (own as string | undefined);
      return withoutGaps({ ...given, description, schema });
    };
    return {
      ...(parameters.length > 0 && { parameters: parameters.map(write) }),
      ...(body && { body: write(body) }),
    };
  }
}

function withoutGaps<Value extends object>(value: Value): Value {
  return Object.fromEntries(Object.entries(value).filter(([, each]) => each !== undefined)) as Value;
}
