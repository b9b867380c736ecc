# Two servers on one PostgreSQL, behind nginx on port 8020. See docs/hosting.md.
# Untested as a whole: it was written where no Docker engine could run.
services:
  rulebard:
    build: .
    deploy:
      replicas: 2
    restart: unless-stopped
    stop_grace_period: 30s
    environment:
      RULEBARD_DATABASE_URL: postgresql://rulebard@database/rulebard
      PGPASSWORD: ${DATABASE_PASSWORD:?set DATABASE_PASSWORD in .env}
      RULEBARD_ADDRESS: ${RULEBARD_ADDRESS:-}
      FORWARDED_ALLOW_IPS: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16 # Docker's own networks, where the proxies are
    volumes:
      - data:/data
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: rulebard
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=rulebard]
      interval: 3s

  proxy:
    image: nginx:stable
    restart: unless-stopped
    ports:
      - 127.0.0.1:8020:80
    volumes:
      - ./docs/nginx.conf:/etc/nginx/conf.d/default.conf:ro
    depends_on:
      - rulebard

volumes:
  data:
  database:
