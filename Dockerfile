ARG NODE_IMAGE=node:24-slim
ARG UV_IMAGE=ghcr.io/astral-sh/uv:0.12

FROM ${NODE_IMAGE} AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc .swcrc nx.json tsconfig.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY tools tools
COPY libs libs
COPY services services
COPY apps apps
RUN node tools/run.mjs && rm -r dist/libs/testing

FROM ${NODE_IMAGE} AS dependencies
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
# TypeScript comes along as an optional peer. Nothing loads it, a type declaration or a source map.
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund \
  && rm -rf node_modules/typescript \
  && find node_modules -type f \( -name '*.d.ts' -o -name '*.d.[cm]ts' -o -name '*.map' \) -delete

FROM ${NODE_IMAGE} AS services
WORKDIR /app
COPY --from=dependencies /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json LICENSE ./
COPY bin bin
COPY tools/bootstrap tools/bootstrap
COPY providers providers
# A checkout made under a strict umask would give files that only root can read.
# A new volume takes the owner of the folder that it is first mounted on; docker-compose.yml has these.
RUN chmod -R a+rX package.json bin tools providers \
  && ln -s /app/bin/toolgate.mjs /usr/local/bin/toolgate \
  && for volume in home postgres-password nats vault registry discovery executor audit mcp-edge runner; \
  do install -d -o 1000 -g 1000 -m 700 "/volumes/$volume"; done
ENV NODE_ENV=production NODE_OPTIONS=--max-semi-space-size=16 TOOLGATE_LISTEN_HOST=0.0.0.0
# By number, so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 8080 8081
# A service is: node dist/services/<name>/src/main.js
CMD ["toolgate", "--help"]

FROM ${UV_IMAGE} AS uv

# Built with --target runner. It adds the sandbox, and what hosted servers run on.
FROM services AS runner
USER 0:0
RUN apt-get update \
  && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends bubblewrap ca-certificates python3 \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o 1000 -g 1000 -m 700 /var/lib/toolgate
COPY --from=uv /uv /uvx /usr/local/bin/
USER 1000:1000
CMD ["node", "dist/services/runner/src/main.js"]

# Last, so that a build without a target gives the other services' image.
FROM services
