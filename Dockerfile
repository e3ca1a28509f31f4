FROM node:22-bookworm-slim AS node

FROM rust:1.95-bookworm AS build
COPY --from=node /usr/local /opt/node
ENV PATH="$PATH:/opt/node/bin"
WORKDIR /carom
COPY . .
RUN scripts/build

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 carom \
    && install -d -o carom /data
COPY --from=build /carom/target/release/carom-server /carom/target/release/carom /usr/local/bin/
USER 10001
ENV CAROM_LISTEN=0.0.0.0:8080 CAROM_DATABASE=/data/carom.db
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=5s --timeout=3s \
    CMD curl -fs http://127.0.0.1:8080/healthz || curl -fsSk https://127.0.0.1:8080/healthz
ENTRYPOINT ["carom-server"]
