<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.carbide</groupId>
    <artifactId>carbide</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>presto-frontend</artifactId>
  <description>Serves Presto and Trino clients: their protocol, dialect and metadata tables</description>

  <dependencies>
    <dependency>
      <groupId>io.carbide</groupId>
      <artifactId>query-router</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.javalin</groupId>
      <artifactId>javalin</artifactId>
    </dependency>
    <dependency>
      <groupId>joda-time</groupId>
      <artifactId>joda-time</artifactId>
    </dependency>
  </dependencies>
</project>
