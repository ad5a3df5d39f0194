import { openApiOperations } from '../../formats/openapi.mjs';

/** The descriptions have the paths of a site's own host; OAuth tokens work only below /ex/ at api.atlassian.com. */
export function gatewayOperations(product, files) {
  return [
    {
      method: 'GET',
      path: '/oauth/token/accessible-resources',
      name: 'accessible-resources',
      describe: () => ({ definition: {} }),
    },
    ...openApiOperations(files).map((each) => ({ ...each, path: `/ex/${product}/{cloudId}${each.path}` })),
  ];
}
