<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.carbide</groupId>
    <artifactId>carbide</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>warehouse-service</artifactId>
  <description>The server and its command line: wiring, configuration and the HTTP API</description>

  <dependencies>
    <dependency>
      <groupId>io.carbide</groupId>
      <artifactId>query-router</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.carbide</groupId>
      <artifactId>presto-frontend</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.carbide</groupId>
      <artifactId>sample-data</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.javalin</groupId>
      <artifactId>javalin</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-csv</artifactId>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>${project.artifactId}</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
