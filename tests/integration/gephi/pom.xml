<?xml version="1.0" encoding="UTF-8"?>
<!-- Nothing is built from this: `make integration` copies its dependencies to .cache/gephi. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>graphify</groupId>
  <artifactId>gephi</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <!-- The importers of Gephi's toolkit. What is excluded serves other formats, and is partly hosted elsewhere. -->
    <dependency>
      <groupId>org.gephi</groupId>
      <artifactId>io-importer-plugin</artifactId>
      <version>0.10.1</version>
      <exclusions>
        <exclusion>
          <groupId>org.gephi</groupId>
          <artifactId>core-library-wrapper</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.gephi</groupId>
          <artifactId>db-drivers</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.apache.poi</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-compress</artifactId>
      <version>1.22</version>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.10.1</version>
    </dependency>
  </dependencies>
</project>
