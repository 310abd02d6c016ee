package dev.tutti.mca.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tutti.mca.McaException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.util.Enumeration;
import java.util.Locale;
import java.util.regex.Pattern;

/** Finds out whether the class path configures Tutti, so that a job which it does not need not load the HOCON library. */
public final class ClassPathFiles {
    private ClassPathFiles() {}

    /**
     * Returns the loader whose resources are the program's. In a Spring Boot jar or a container, threads that the JDK
     * made have the system loader for their context, which sees less than ours does.
     */
    public static ClassLoader programLoader(ClassLoader context) {
        ClassLoader own = ClassPathFiles.class.getClassLoader();
        for (ClassLoader each = own; each != null; each = each.getParent()) {
            if (each == context) {
                return own;
            }
        }
        return context;
    }

    /** Returns whether there is an application.conf, or another of the application's files that may set a parameter. */
    public static boolean hasApplication(ClassLoader loader) {
        return loader.getResource("application.conf") != null
                || mayConfigure(loader, "application.json")
                || mayConfigure(loader, "application.properties");
    }

    /** Returns whether some jar's reference.conf may set a parameter. */
    public static boolean hasReference(ClassLoader loader) {
        return mayConfigure(loader, "reference.conf");
    }

    /** A file can set a parameter only if it holds the word "tutti" or an include. */
    private static boolean mayConfigure(ClassLoader loader, String name) {
        try {
            for (Enumeration<URL> copies = loader.getResources(name); copies.hasMoreElements(); ) {
                URLConnection copy = copies.nextElement().openConnection();
                copy.setUseCaches(false); // a cached jar would stay open after its loader is closed
                try (InputStream in = copy.getInputStream()) {
                    String text = new String(in.readAllBytes(), ISO_8859_1).toLowerCase(Locale.ROOT);
                    if (text.contains("tutti") || (text.contains("include") && hasInclude(text))) {
                        return true;
                    }
                }
            }
            return false;
        } catch (IOException e) {
            throw new McaException("Cannot read " + name + " on the class path: " + e + ".", e);
        }
    }

    private static boolean hasInclude(String text) {
        return Pattern.compile("include\\s*(\"|\\w+\\()").matcher(text).find();
    }
}
