FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build
RUN node scripts/keep-peers.mjs && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
ENV NODE_ENV=production HEDDLE_STORE=/data/heddle.db HEDDLE_CACHE=/data/cache
COPY --from=build /source/package.json /opt/heddle/
COPY --from=build /source/node_modules /opt/heddle/node_modules
COPY --from=build /source/dist /opt/heddle/dist
# Mount or copy your own project over this one.
COPY --from=build /source/examples/support /project
RUN ln -s /opt/heddle/dist/cli/main.js /usr/local/bin/heddle && install -d -o node -g node /data
USER node
WORKDIR /project
VOLUME /data
EXPOSE 4100
HEALTHCHECK --interval=10s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:4100/readyz').then((response) => process.exit(response.ok ? 0 : 1))"]
ENTRYPOINT ["heddle"]
CMD ["serve", "--host", "0.0.0.0", "--port", "4100"]
