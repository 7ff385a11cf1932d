# The base needs Node 20.19 or later, npm and a shell.
ARG BASE=node:24-slim

FROM ${BASE} AS build
WORKDIR /app
COPY package.json package-lock.json tsconfig.json ./
RUN npm ci --ignore-scripts
COPY . .
# The modes let any UID run it, whatever the umask of the checkout.
RUN npm run build \
    && mkdir -p /out/lib/untild /out/bin \
    && mv dist /out/lib/untild \
    && ln -s ../lib/untild/dist/main.js /out/bin/untild \
    && chmod +x /out/bin/untild \
    && chmod -R a+rX /out

FROM ${BASE}
COPY --from=build /out /usr/local
ENV NODE_ENV=production
# A number, so that the kubelet can check runAsNonRoot.
USER 65532:65532
EXPOSE 8642
# This sees the container's variables and not its arguments: set UNTILD_LISTEN and UNTILD_TLS_CERT, not their flags.
HEALTHCHECK --interval=30s --timeout=10s --start-period=10s CMD ["untild", "health"]
ENTRYPOINT ["untild"]
CMD ["serve"]
