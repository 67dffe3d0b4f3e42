# A class server with TLS. Put DOMAIN and CLASS_CODE in a file named .env, then run:
#   docker compose up --detach --build
# See docs/container.md.
name: semantics-lab

services:
  app:  # it publishes no port, so visitors can reach it only through Caddy
    build: .
    restart: unless-stopped
    env_file:
      - path: .env  # for any other SEMANTICS_ variable
        required: false
    environment:
      SEMANTICS_ALLOW_HOST: ${DOMAIN:?Put a line such as DOMAIN=lab.example.edu in the file .env}
      SEMANTICS_CLASS_CODE: ${CLASS_CODE:?Put a line CLASS_CODE=... in the file .env, with at least 6 characters that students will type}
      FORWARDED_ALLOW_IPS: "*"  # believe Caddy about who asks, or one guesser locks out the class
    volumes:
      - work:/data
      - library:/library
    mem_limit: ${MEMORY:-6g}
    cap_drop: [ALL]
    security_opt: [no-new-privileges]

  caddy:
    image: docker.io/library/caddy:2
    restart: unless-stopped
    depends_on:
      app:
        condition: service_healthy  # so that `up` fails if the app refuses its settings
    environment:
      DOMAIN: ${DOMAIN:-}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro,z
      - certificates:/data

volumes:
  work:
  library:
  certificates:
