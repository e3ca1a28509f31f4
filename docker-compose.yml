# Two nodes and PostgreSQL behind nginx, on port 8080. docs/cluster.md has the commands.
name: carom

x-settings: &settings
  # Each is taken from the environment or from .env, and passed on only if it is set.
  CAROM_ACME_DIRECTORY:
  CAROM_ACME_ROOT:
  CAROM_ADMIN_LISTEN:
  CAROM_ALLOW_ORIGIN:
  CAROM_BACKUP_DIR:
  CAROM_BACKUP_EVERY:
  CAROM_BACKUP_KEEP:
  CAROM_CERTIFICATE_DIR:
  CAROM_DATABASE: ${CAROM_DATABASE:-/data/carom.db}
  CAROM_DOMAIN:
  CAROM_HANDICAP_INNINGS:
  CAROM_LADDER_MATCHES_PER_HOUR:
  CAROM_KEEP_DAYS:
  CAROM_LOG_JSON:
  CAROM_MAX_ROOMS:
  CAROM_MAX_ROOMS_PER_ADDRESS:
  CAROM_MAX_CONNECTIONS_PER_ADDRESS:
  CAROM_MAX_HELLOS_PER_ADDRESS:
  CAROM_MAX_MESSAGES_PER_ADDRESS:
  CAROM_MAX_REQUESTS_PER_ADDRESS:
  CAROM_MAX_REMATCHES_PER_ADDRESS:
  CAROM_MAX_STORED_MIB_PER_ADDRESS:
  CAROM_MAX_SOCKETS:
  CAROM_MAX_SOCKETS_PER_ADDRESS:
  CAROM_MEMBERS_ONLY:
  CAROM_NO_ADDRESS_LIMITS:
  CAROM_PAGE_DIR:
  CAROM_PASSWORD:
  CAROM_PUBLIC_URL:
  CAROM_REDIRECT_LISTEN:
  CAROM_SHEETS:
  CAROM_CHARSET:
  CAROM_SIGN_UP:
  CAROM_TLS_CERT:
  CAROM_TLS_KEY:
  CAROM_TRUSTED_PROXY:
  RUST_LOG:

x-node: &node
  build: .
  restart: unless-stopped
  ulimits:
    nofile: 65536
  environment:
    <<: *settings
    CAROM_DATABASE: ${CAROM_DATABASE:-postgres://carom@postgres/carom}
    # The balancer, and any proxies in front of it.
    CAROM_TRUSTED_PROXY: 172.30.83.10${CAROM_TRUSTED_PROXY:+,$CAROM_TRUSTED_PROXY}
    PGPASSWORD: ${POSTGRES_PASSWORD:-carom}
  depends_on:
    postgres:
      condition: service_healthy

services:
  balancer:
    image: nginx:1.28
    restart: unless-stopped
    ulimits:
      nofile: 65536
    ports:
      - ${CAROM_PORT:-8080}:8080
    volumes:
      - ./deploy/nginx-main.conf:/etc/nginx/nginx.conf:ro
      - ./deploy/balancer.conf:/etc/nginx/conf.d/balancer.conf:ro
      - ./deploy/nginx.conf:/etc/nginx/snippets/carom.conf:ro
    networks:
      default:
        ipv4_address: 172.30.83.10
    depends_on:
      node1:
        condition: service_healthy
      node2:
        condition: service_healthy

  node1:
    <<: *node
    networks:
      default:
        ipv4_address: 172.30.83.11

  node2:
    <<: *node
    networks:
      default:
        ipv4_address: 172.30.83.12

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: carom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-carom}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the image opens only once the database is set up.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, carom]
      interval: 2s
      retries: 30

  # A public 2v2 to watch, again and again.
  bots:
    profiles: [bots]
    build: .
    restart: unless-stopped
    entrypoint: [carom, bots, --targets, "30+50,40+60", --public, --real-time]
    environment:
      CAROM_PASSWORD:
      CAROM_SERVER: http://balancer:8080
    depends_on: [balancer]
    healthcheck:
      disable: true

  # In place of the cluster: one node on SQLite, with nothing in front of it.
  single:
    profiles: [single]
    build: .
    restart: unless-stopped
    ulimits:
      nofile: 65536
    environment: *settings
    ports:
      - ${CAROM_PORT:-8080}:8080
    volumes:
      - sqlite:/data

# Fixed addresses, because nginx looks a name up only when it starts.
networks:
  default:
    ipam:
      config:
        - subnet: 172.30.83.0/24
          ip_range: 172.30.83.128/25

volumes:
  postgres:
  sqlite:
