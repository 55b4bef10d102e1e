# The explorer and the official Neo4j image. docs/database.md says how to use them.
name: lonscape

services:
  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/${LONSCAPE_NEO4J_PASSWORD:?choose a password of at least 8 letters and digits}
      # The image turns _ into . and __ into _ to get each setting's name.
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - store:/data
    healthcheck:
      # The password is set for this command alone: the image would take the variable for a setting.
      test: NEO4J_PASSWORD="$${NEO4J_AUTH#neo4j/}" cypher-shell --username neo4j "RETURN 1"
      interval: 15s
      timeout: 20s
      retries: 5
      start_period: 2m
    stop_grace_period: 2m

  explorer:
    build: .
    environment:
      LONSCAPE_NEO4J_URI: bolt://neo4j:7687
      LONSCAPE_NEO4J_PASSWORD: ${LONSCAPE_NEO4J_PASSWORD}
    ports:
      - 127.0.0.1:8501:8501
    volumes:
      - home:/home/lonscape  # compiled kernels and checkpoints
    depends_on:
      neo4j:
        condition: service_healthy

volumes:
  store:
  home:
