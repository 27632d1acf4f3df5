<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>example</groupId>
    <artifactId>books</artifactId>
    <version>1.0</version>
  </parent>
  <artifactId>billing</artifactId>

  <dependencies>
    <dependency>
      <groupId>example</groupId>
      <artifactId>money</artifactId>
      <version>1.0</version>
    </dependency>
  </dependencies>
</project>
