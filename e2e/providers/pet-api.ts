const id = { name: 'id', in: 'path', required: true, schema: { type: 'string' } };
const operation = (operationId: string, summary: string, more: object = {}): object => ({
  operationId,
  summary,
  tags: ['pets'],
  responses: {},
  ...more,
});

const listPets = operation('listPets', 'List the pets');

/** The second version changes `listPets`, adds `listToys` and has no `deletePet`. */
export function petApi(origin: string, version = 1): object {
  const isFirst = version === 1;
  return {
    openapi: '3.0.3',
    info: { title: 'Pet store', version: '1' },
    servers: [{ url: origin }],
    components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
    paths: {
      '/pets': {
        get: isFirst ? listPets : { ...listPets, summary: 'List all pets' },
        post: operation('addPet', 'Add a pet'),
      },
      '/pets/{id}': {
        get: operation('getPet', 'Get a pet', { parameters: [id] }),
        ...(isFirst && { delete: operation('deletePet', 'Delete a pet', { parameters: [id] }) }),
      },
      ...(!isFirst && { '/toys': { get: operation('listToys', 'List the toys', { tags: ['toys'] }) } }),
    },
  };
}

/** Its operations are `getThing0` and so on, ten to each of the tags `area0` and so on. */
export function largeApi(origin: string, count: number): object {
  const paths = Array.from({ length: count }, (_, at) => [
    `/things${at}`,
    { get: operation(`getThing${at}`, `Get thing ${at}`, { tags: [`area${Math.floor(at / 10)}`] }) },
  ]);
  return {
    ...petApi(origin),
    info: { title: 'Things', version: '1' },
    paths: Object.fromEntries(paths) as object,
  };
}
