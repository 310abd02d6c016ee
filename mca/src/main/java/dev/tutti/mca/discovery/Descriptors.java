package dev.tutti.mca.discovery;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tutti.mca.text.Spelling;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeSet;
import java.util.jar.Attributes;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.pf4j.PluginDescriptor;
import org.pf4j.PropertiesPluginDescriptorFinder;

/**
 * Reads a plugin's {@code plugin.properties}, over its manifest. pf4j's own finders open a jar as a file system that
 * the whole JVM shares, and close it under any other rank that is reading it.
 */
final class Descriptors extends PropertiesPluginDescriptorFinder {
    private static final List<String> MANIFESTS =
            List.of("classes/META-INF/MANIFEST.MF", "META-INF/MANIFEST.MF", "MANIFEST.MF");
    private static final Map<String, String> ATTRIBUTES = Map.of(
            PLUGIN_ID, "Plugin-Id",
            PLUGIN_VERSION, "Plugin-Version",
            PLUGIN_REQUIRES, "Plugin-Requires",
            PLUGIN_DEPENDENCIES, "Plugin-Dependencies",
            PLUGIN_CLASS, "Plugin-Class",
            PLUGIN_DESCRIPTION, "Plugin-Description",
            PLUGIN_PROVIDER, "Plugin-Provider",
            PLUGIN_LICENSE, "Plugin-License");

    private interface Entries {
        @Nullable
        InputStream open(String name) throws IOException;
    }

    private final Path origin;
    private final Properties stated = new Properties();
    private final List<String> misspelt = new ArrayList<>();
    private Attributes manifest = new Attributes();

    /** The sum of an archive's checksums of its classes and jars. */
    private long checksum;

    /** Reads a jar, a zip or a folder. */
    Descriptors(Path origin) throws IOException {
        this.origin = origin;
        if (Files.isDirectory(origin)) {
            read(name -> Files.isRegularFile(origin.resolve(name)) ? Files.newInputStream(origin.resolve(name)) : null);
            return;
        }
        try (ZipFile zip = new ZipFile(origin.toFile())) {
            read(name -> zip.getEntry(name) == null ? null : zip.getInputStream(zip.getEntry(name)));
            checksum = zip.stream()
                    .filter(entry -> entry.getName().endsWith(".class")
                            || entry.getName().endsWith(".jar"))
                    .mapToLong(ZipEntry::getCrc)
                    .sum();
        }
    }

    /** Returns whether the plugin has a descriptor at all. */
    boolean isStated() {
        return !stated.isEmpty();
    }

    /** Returns a sentence on each key that is not read, but is near to one that would be. */
    List<String> misspelt() {
        return misspelt;
    }

    /** Returns the name by which {@code enabled.txt} and {@code disabled.txt} know it. */
    String id() {
        return stated.getProperty(PLUGIN_ID, Versions.withoutVersion(String.valueOf(origin.getFileName())));
    }

    /** Returns what is stated, with an id and a version in any case. */
    PluginDescriptor descriptor() {
        Properties all = new Properties();
        all.putAll(stated);
        // pf4j needs distinct ids, and plain jars in two folders may have one name.
        all.setProperty(PLUGIN_ID, isStated() ? id() : origin.toString());
        all.putIfAbsent(
                PLUGIN_VERSION,
                Optional.ofNullable(manifest.getValue(Attributes.Name.IMPLEMENTATION_VERSION))
                        .or(() -> Versions.inFileName(origin.toString()))
                        .orElse(Versions.UNKNOWN + (checksum == 0 ? "" : "+" + Long.toHexString(checksum))));
        return createPluginDescriptor(all);
    }

    private void read(Entries entries) throws IOException {
        for (String name : MANIFESTS) {
            try (InputStream in = entries.open(name)) {
                if (in != null) {
                    // The JDK drops a last line that has no line end.
                    byte[] ended = (text(in) + "\n").getBytes(ISO_8859_1);
                    manifest = new Manifest(new ByteArrayInputStream(ended)).getMainAttributes();
                    break;
                }
            }
        }
        Properties file = new Properties();
        try (InputStream in = entries.open(DEFAULT_PROPERTIES_FILE_NAME)) {
            if (in != null) {
                file.load(new StringReader(text(in)));
            }
        }
        ATTRIBUTES.forEach((key, attribute) -> {
            state(key, manifest.getValue(attribute));
            state(key, file.getProperty(key));
        });
        for (String key : new TreeSet<>(file.stringPropertyNames())) {
            if (!ATTRIBUTES.containsKey(key)) {
                noteIfMisspelt(key, DEFAULT_PROPERTIES_FILE_NAME, ATTRIBUTES.keySet());
            }
        }
        for (Object attribute : manifest.keySet()) {
            if (ATTRIBUTES.values().stream().noneMatch(attribute.toString()::equalsIgnoreCase)) {
                noteIfMisspelt(attribute.toString(), "manifest", ATTRIBUTES.values());
            }
        }
    }

    /** Returns one character for each byte, without the mark that Windows puts before UTF-8. */
    private static String text(InputStream in) throws IOException {
        return new String(in.readAllBytes(), ISO_8859_1).replaceFirst("^\\xEF\\xBB\\xBF", "");
    }

    private void noteIfMisspelt(String key, String file, Collection<String> known) {
        // Stricter than for other names, since all keys start alike.
        Spelling.within(key.length() / 5, key, known)
                .ifPresent(meant -> misspelt.add(
                        "Ignoring \"" + key + "\" in the " + file + " of " + origin + ". Did you mean " + meant + "?"));
    }

    private void state(String key, @Nullable String value) {
        if (value != null && !value.isBlank()) {
            stated.setProperty(key, value.strip());
        }
    }
}
