ARG NODE_IMAGE=node:24.18.0-alpine@sha256:a0b9bf06e4e6193cf7a0f58816cc935ff8c2a908f81e6f1a95432d679c54fbfd

FROM ${NODE_IMAGE} AS build
WORKDIR /src
COPY . .
RUN npx --yes pnpm@12 install --frozen-lockfile --ignore-scripts && node scripts/build.js

# The bundle needs no node_modules, and writes no file, so the root file system can be read-only.
FROM ${NODE_IMAGE}
WORKDIR /opt/leafward
COPY --from=build /src/package.json /src/LICENSE ./
COPY --from=build /src/bin bin
COPY --from=build /src/dist dist
COPY --from=build /src/crds crds
# By number, so that the kubelet can tell that it is not root.
USER 65532:65532
# Left to itself, Node.js gives the heap only half of the memory limit. Most of the memory is caches, on the heap.
ENTRYPOINT ["node", "--max-old-space-size-percentage=75", "/opt/leafward/bin/leafward.js"]
CMD ["run"]
