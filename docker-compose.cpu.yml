# Without a GPU: docker compose -f docker-compose.yml -f docker-compose.cpu.yml up
services:
  meepo:
    build:
      target: cpu
    image: meepo:cpu
    deploy: !reset null
