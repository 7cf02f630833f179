# A Neo4j for `graphify neo4j push`, reachable from this machine only. The first start fixes the password.
services:
  neo4j:
    image: neo4j:5.26
    ports:
      - "127.0.0.1:7474:7474" # Neo4j Browser
      - "127.0.0.1:7687:7687" # Bolt
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 characters or more}"
      NEO4J_dbms_usage__report_enabled: "false"
    volumes:
      - graphify-neo4j:/data

volumes:
  graphify-neo4j:
