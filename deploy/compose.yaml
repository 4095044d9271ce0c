# Lexygen for a team: see docs/deployment.md. Only the proxy publishes ports.
name: lexygen

services:
  proxy:
    image: caddy:2
    environment:
      SITE: ${SITE:-localhost}
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

  lexygen:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: [chat, /etc/lexygen, --host, 0.0.0.0]
    environment:
      LEXYGEN_DATABASE: postgresql://lexygen@postgres/lexygen
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
    volumes:
      - ./settings:/etc/lexygen:ro
      - lexygen:/var/lib/lexygen
    deploy:
      replicas: ${REPLICAS:-2}
    # The grammar answers while the model server is still loading, so nothing waits for that.
    depends_on:
      postgres: { condition: service_healthy }
      oxigraph: { condition: service_started }
      chroma: { condition: service_started }
    init: true
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: lexygen
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=lexygen]
      interval: 5s
      retries: 12
    restart: unless-stopped

  oxigraph:
    image: oxigraph/oxigraph:0.5.13
    command:
      [serve-read-only, --location, /data, --bind, "0.0.0.0:7878", --union-default-graph, --timeout-s, "60"]
    volumes: [oxigraph:/data]
    restart: unless-stopped

  chroma:
    image: chromadb/chroma:1.5.9
    environment:
      ANONYMIZED_TELEMETRY: "false"
    volumes: [chroma:/data]
    restart: unless-stopped

  vllm:
    image: vllm/vllm-openai:${VLLM_VERSION:-latest}
    command: ["${MODEL:-Qwen/Qwen3-30B-A3B-Instruct-2507}", --max-model-len, "32768"]
    environment:
      HF_TOKEN: ${HF_TOKEN:-}
      VLLM_NO_USAGE_STATS: "1"
    ipc: host
    volumes: [models:/root/.cache/huggingface]
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: all, capabilities: [gpu] }
    restart: unless-stopped

volumes:
  certificates:
  chroma:
  lexygen:
  models:
  oxigraph:
  postgres:
