package dev.tutti.launcher.program;

import dev.tutti.launcher.UsageException;
import java.io.File;
import java.lang.module.FindException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The modules that a {@code --module-path} among a program's JVM options gives it. */
public record ModulePath(String text, List<ModuleReference> modules) {
    private static final String OPTION = "--module-path=";

    /** Tutti's modules that call the C library. */
    private static final String NATIVE_ACCESS = "dev.tutti.transport.shm,dev.tutti.transport.verbs";

    /** Finds the modules, for a JVM that works in the given folder. */
    public static ModulePath of(List<String> jvmOptions, Path base) {
        for (String option : jvmOptions.reversed()) {
            if (option.startsWith(OPTION)) {
                String text = option.substring(OPTION.length());
                return new ModulePath(
                        text,
                        find(Stream.of(text.split(File.pathSeparator, -1))
                                .map(base::resolve)
                                .toList()));
            }
        }
        return new ModulePath("", List.of());
    }

    /** Returns each module's jar or folder. */
    public ClassPath locations() {
        List<Path> locations = new ArrayList<>();
        for (ModuleReference module : modules) {
            locations.add(Path.of(module.location().orElseThrow()));
        }
        return new ClassPath(locations);
    }

    /** Returns the class that {@code java -m MODULE[/CLASS]} names. */
    public String mainClass(String target) {
        String[] parts = target.split("/", 2);
        ModuleDescriptor module = modules.stream()
                .map(ModuleReference::descriptor)
                .filter(each -> each.name().equals(parts[0]))
                .findFirst()
                .orElseThrow(() -> new UsageException("there is no module " + parts[0] + " on the module path \"" + text
                        + "\". Give its folder or jar after -p."));
        String mainClass = (parts.length == 2 ? Optional.of(parts[1]) : module.mainClass())
                .orElseThrow(() -> new UsageException(
                        "the module " + target + " has no main class. Name one: -m " + target + "/MainClass"));
        if (!module.packages().contains(packageOf(mainClass))) {
            throw new UsageException("there is no class " + mainClass + " in the module " + parts[0] + ".");
        }
        return mainClass;
    }

    /** Returns the options with which a class on the class path can call the main method of {@code java -m}. */
    public List<String> launchOptions(String target) {
        String module = target.split("/", 2)[0];
        return List.of(
                "--add-modules=" + module,
                "--add-opens=" + module + "/" + packageOf(mainClass(target)) + "=ALL-UNNAMED");
    }

    /** Returns whether a module requires one of Tutti's, which it cannot find on the class path. */
    public boolean requiresTutti() {
        for (ModuleReference module : modules) {
            for (ModuleDescriptor.Requires required : module.descriptor().requires()) {
                if (required.name().matches("dev\\.tutti(\\..*)?")) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Returns the options that add Tutti's jars as modules. Of two modules with one name, the program's wins. */
    public List<String> optionsWith(ClassPath tutti) {
        List<String> names = find(tutti.entries()).stream()
                .map(module -> module.descriptor().name())
                .toList();
        return List.of(
                OPTION + text + File.pathSeparator + tutti,
                "--add-modules=" + String.join(",", names),
                "--enable-native-access=" + NATIVE_ACCESS);
    }

    private static List<ModuleReference> find(List<Path> entries) {
        try {
            return ModuleFinder.of(entries.toArray(new Path[0])).findAll().stream()
                    .sorted(Comparator.comparing(module -> module.descriptor().name()))
                    .toList();
        } catch (FindException e) {
            String cause = e.getCause() == null ? "" : ": " + e.getCause().getMessage();
            throw new UsageException("the module path is not valid: " + e.getMessage() + cause, e);
        }
    }

    private static String packageOf(String className) {
        return className.substring(0, Math.max(0, className.lastIndexOf('.')));
    }
}
