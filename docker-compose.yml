# Two nodes and PostgreSQL behind nginx, on port 8080. docs/cluster.md has the commands.
name: carom

x-settings: &settings
  # Passed on only if they are set.
  CAROM_PASSWORD:
  CAROM_PUBLIC_URL:

x-node: &node
  build: .
  restart: unless-stopped
  ulimits:
    nofile: 65536
  environment:
    <<: *settings
    CAROM_DATABASE: postgres://carom@postgres/carom
    CAROM_TRUSTED_PROXY: 172.30.83.10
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
