<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: whoever imports this would inherit its versions of other people's libraries. -->
  <groupId>dev.tutti</groupId>
  <artifactId>tutti-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>One version for all of Tutti's libraries.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.tutti</groupId>
        <artifactId>tutti</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tutti</groupId>
        <artifactId>tutti-mca</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tutti</groupId>
        <artifactId>tutti-transport-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tutti</groupId>
        <artifactId>tutti-coll-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tutti</groupId>
        <artifactId>tutti-coll-base</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tutti</groupId>
        <artifactId>tutti-coll-tuned</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tutti</groupId>
        <artifactId>tutti-coll-demo</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tutti</groupId>
        <artifactId>tutti-coll-shm</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tutti</groupId>
        <artifactId>tutti-transport-shm</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tutti</groupId>
        <artifactId>tutti-transport-tcp</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tutti</groupId>
        <artifactId>tutti-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tutti</groupId>
        <artifactId>tutti-coll-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.2.0</version>
      </plugin>
    </plugins>
  </build>
</project>
