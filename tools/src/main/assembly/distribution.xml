<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>distribution</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <baseDirectory>tutti-${project.version}</baseDirectory>

  <files>
    <file>
      <source>../LICENSE</source>
    </file>
    <file>
      <source>../launcher/src/main/distribution/bin/tutti</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>../launcher/src/main/distribution</directory>
      <outputDirectory>.</outputDirectory>
      <excludes>
        <exclude>bin/**</exclude>
        <exclude>mpi-bin/**</exclude>
      </excludes>
    </fileSet>
    <fileSet>
      <directory>../launcher/src/main/distribution/mpi-bin</directory>
      <outputDirectory>mpi-bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
  </fileSets>

  <dependencySets>
    <!-- What programs compile and run against. -->
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <excludes>
        <exclude>dev.tutti:tutti-launcher</exclude>
        <exclude>dev.tutti:tutti-mpi</exclude>
        <exclude>dev.tutti:tutti-mpj</exclude>
        <exclude>info.picocli:picocli</exclude>
        <exclude>org.slf4j:slf4j-simple</exclude>
      </excludes>
    </dependencySet>
    <!-- A folder for each dialect of package mpi, since they clash. -->
    <dependencySet>
      <outputDirectory>lib/mpi</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>dev.tutti:tutti-mpi</include>
      </includes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>lib/mpj</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>dev.tutti:tutti-mpj</include>
      </includes>
    </dependencySet>
    <!-- The launcher's own, kept apart so that they never meet a program's versions. -->
    <dependencySet>
      <outputDirectory>lib/launcher</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>dev.tutti:tutti-launcher</include>
        <include>info.picocli:picocli</include>
        <include>org.slf4j:slf4j-simple</include>
      </includes>
    </dependencySet>
    <!-- On no class path of "tutti run". -->
    <dependencySet>
      <outputDirectory>lib/tools</outputDirectory>
      <includes>
        <include>dev.tutti:tutti-tools</include>
      </includes>
    </dependencySet>
  </dependencySets>
</assembly>
