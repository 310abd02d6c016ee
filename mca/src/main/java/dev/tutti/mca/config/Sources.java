package dev.tutti.mca.config;

import com.typesafe.config.Config;
import dev.tutti.mca.McaException;
import dev.tutti.mca.source.Assignment;
import dev.tutti.mca.source.ClassPathFiles;
import dev.tutti.mca.source.Hocon;
import dev.tutti.mca.source.LauncherSettings;
import dev.tutti.mca.source.McaFile;
import dev.tutti.mca.source.Precedence;
import dev.tutti.mca.source.ProcessSettings;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The places that values come from, and their precedence. */
final class Sources {
    /** Tells ranks that their launcher has read application.conf, or what takes its place. */
    private static final Assignment APPLICATION = new Assignment("", "", Precedence.CONFIG, "application.conf", "");

    final List<Assignment> code = new ArrayList<>();
    final List<Config> configs = new ArrayList<>();
    final List<Path> configFiles = new ArrayList<>();
    final List<Path> mcaFiles = new ArrayList<>();
    Map<String, String> environment = System.getenv();
    Properties properties = System.getProperties();

    /** Whether this process starts ranks, and so can give them variables. */
    boolean launches;

    /** Those of Open MPI's parameters that this process, as a launcher, acts on. */
    Set<String> launchParameters = Set.of();

    boolean isUnderOpenMpi() {
        return environment.containsKey("OMPI_COMM_WORLD_RANK") || environment.containsKey("PMIX_RANK");
    }

    /** Returns whether the launcher, or else rank 0, has the same assignment, so that a job warns of it only once. */
    boolean isWarnedOfElsewhere(Assignment ignored) {
        if (launches) {
            return false;
        } else if (hasLauncher()
                && ignored.level() != Precedence.CODE
                && !ignored.level().isFile()) {
            return true;
        }
        for (String variable : List.of("TUTTI_RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID")) {
            if (environment.containsKey(variable)) {
                return !"0".equals(environment.get(variable));
            }
        }
        return false;
    }

    /** Returns whether a launcher has read and checked the sources before this process. */
    boolean hasLauncher() {
        return !environment.getOrDefault(LauncherSettings.VARIABLE, "").isEmpty();
    }

    /** Returns every assignment, weakest first. */
    List<Assignment> read(Set<String> frameworks, ClassLoader loader, OpenMpiParameters openMpi, SourceNotes notes) {
        List<Assignment> fromLauncher = hasLauncher()
                ? LauncherSettings.decode(environment.getOrDefault(LauncherSettings.VARIABLE, ""))
                : List.of();
        List<Assignment> all = new ArrayList<>();
        for (Assignment each : fromLauncher) {
            (each.name().isEmpty() ? notes.namedFiles : all).add(each);
        }
        for (List<Assignment> config : readHocon(frameworks, loader, notes)) {
            all.addAll(ProcessSettings.unambiguous(openMpi.translate(config)));
        }
        for (Path file : files(ProcessSettings.MCA_FILE, mcaFiles, notes)) {
            McaFile read = McaFile.read(file);
            all.addAll(openMpi.translate(read.assignments()));
            export(read.exports(), notes);
        }
        List<Assignment> variables = openMpi.translate(ProcessSettings.ofOpenMpiEnvironment(environment));
        variables.addAll(ProcessSettings.unambiguous(openMpi.translate(ProcessSettings.ofEnvironment(environment))));
        for (Assignment variable : variables) {
            if (!isInherited(variable, fromLauncher)) {
                all.add(variable);
            }
        }
        all.addAll(ProcessSettings.unambiguous(openMpi.translate(ProcessSettings.ofProperties(properties))));
        all.addAll(openMpi.translate(code));

        List<Assignment> ordered = new ArrayList<>();
        for (Precedence level : Precedence.values()) {
            for (Assignment assignment : all) {
                if (assignment.level() == level) {
                    ordered.add(assignment);
                }
            }
        }
        return ordered;
    }

    /** Returns the assignments of each HOCON configuration. */
    private List<List<Assignment>> readHocon(Set<String> frameworks, ClassLoader context, SourceNotes notes) {
        List<Path> files = files(ProcessSettings.CONFIG_FILE, configFiles, notes);
        String replacement = configs.isEmpty() ? replacement(notes) : null;
        boolean given = replacement != null || !files.isEmpty() || !configs.isEmpty();
        if (!given && hasLauncher() && !hasFilesOfItsOwn(context, notes)) {
            return List.of();
        }
        ClassLoader loader = ClassPathFiles.programLoader(context);
        boolean application = !given && (hasStrategy(notes) || ClassPathFiles.hasApplication(loader));
        boolean forced = properties.containsKey(Hocon.FORCE_VARIABLES);
        if (!given && !application && !forced && !ClassPathFiles.hasReference(loader)) {
            return List.of();
        }
        Hocon hocon = new Hocon(frameworks, loader, properties, environment, notes.warnings);
        if (!given || !hasLauncher()) {
            hocon.addReference();
        }
        if (given || application) {
            notes.namedFiles.add(APPLICATION);
        }
        if (application) {
            hocon.addApplication();
        } else if (replacement != null) {
            hocon.addReplacement(replacement, properties.getProperty(replacement, ""));
        }
        for (Path file : files) {
            hocon.addFile(file);
        }
        for (Config config : configs) {
            hocon.add(config);
        }
        List<List<Assignment>> found = hocon.assignments();
        notes.substituted.addAll(hocon.substituted());
        return found;
    }

    /** A launcher sees only the class path, and not into a loader that the program makes, as a Spring Boot jar does. */
    private static boolean hasFilesOfItsOwn(ClassLoader context, SourceNotes notes) {
        ClassLoader system = ClassLoader.getSystemClassLoader();
        return (context != system || Sources.class.getClassLoader() != system)
                && !isInherited(APPLICATION, notes.namedFiles);
    }

    /** Returns the property that names a replacement for application.conf, if there is one still to be read. */
    private @Nullable String replacement(SourceNotes notes) {
        String found = null;
        for (String key : List.of("config.file", "config.resource", "config.url")) {
            if (properties.getProperty(key) != null) {
                if (found != null) {
                    throw new McaException(
                            "-D" + found + " and -D" + key + " each replace application.conf. Remove one of them.");
                }
                found = key;
            }
        }
        return found != null && isUnread(found, properties.getProperty(found, ""), notes) ? found : null;
    }

    private boolean hasStrategy(SourceNotes notes) {
        String key = "config.strategy";
        if (properties.getProperty(key) != null && System.getProperty(key) == null) {
            notes.warnings.add("Tutti's parameters are not read through -D" + key + ", as the launcher cannot run it."
                    + " Give them in a --config file, or pass the Config to Tutti.builder().");
        }
        return System.getProperty(key) != null;
    }

    /** Returns the file that a variable names, and then the stronger ones that were given. */
    private List<Path> files(String variable, List<Path> given, SourceNotes notes) {
        String name = environment.getOrDefault(variable, "");
        if (name.isEmpty() || !isUnread(variable, name, notes)) {
            return given;
        }
        if (!new File(name).exists()) {
            throw new McaException(variable + "=" + name + ": there is no file " + new File(name).getAbsolutePath()
                    + ". Correct the variable, or unset it.");
        }
        List<Path> files = new ArrayList<>(given);
        files.addFirst(Path.of(name));
        return files;
    }

    /** A rank does not read again what its launcher has read: the file may have changed, or be on another host. */
    private static boolean isUnread(String namedBy, String file, SourceNotes notes) {
        Assignment named = new Assignment("", file, Precedence.CONFIG, namedBy, "");
        return !isInherited(named, notes.namedFiles) && notes.namedFiles.add(named);
    }

    private void export(List<McaFile.Export> exports, SourceNotes notes) {
        for (McaFile.Export export : exports) {
            String present = environment.get(export.name());
            String value = export.value() == null ? present : export.value();
            String line = "Ignoring -x " + export.name() + " (from " + export.source() + "): ";
            if (value == null) {
                notes.warnings.add(line + "there is no such variable.");
            } else if (launches) {
                notes.exports.put(export.name(), value);
            } else if (!value.equals(present)) {
                notes.warnings.add(line + "only a launcher can set a variable. Set it before the JVM starts.");
            }
        }
    }

    /** The launcher's copy of a variable is the better one: it knows the folder that a relative path starts from. */
    private static boolean isInherited(Assignment variable, List<Assignment> fromLauncher) {
        for (Assignment other : fromLauncher) {
            if (other.source().equals(variable.source()) && other.text().equals(variable.text())) {
                return true;
            }
        }
        return false;
    }
}
