<?xml version="1.0" encoding="UTF-8"?>
<!-- Nothing is built from this: `make integration` copies its dependencies to .cache/neo4j. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>graphify</groupId>
  <artifactId>integration</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <properties>
    <neo4j.version>5.26.30</neo4j.version>
  </properties>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>neo4j</artifactId>
      <version>${neo4j.version}</version>
    </dependency>
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>cypher-shell</artifactId>
      <version>${neo4j.version}</version>
    </dependency>
  </dependencies>
</project>
