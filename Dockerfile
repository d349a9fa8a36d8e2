FROM node:24-alpine AS build
WORKDIR /src
COPY . .
RUN npx --yes pnpm@12 install --frozen-lockfile --ignore-scripts && node scripts/build.js

# The bundle needs no node_modules, and writes no file, so the root file system can be read-only.
FROM node:24-alpine
WORKDIR /opt/leafward
COPY --from=build /src/package.json /src/LICENSE ./
COPY --from=build /src/bin bin
COPY --from=build /src/dist dist
# By number, so that the kubelet can tell that it is not root.
USER 65532:65532
ENTRYPOINT ["node", "/opt/leafward/bin/leafward.js"]
CMD ["run"]
