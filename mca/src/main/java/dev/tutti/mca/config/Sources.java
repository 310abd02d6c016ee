package dev.tutti.mca.config;

import com.typesafe.config.Config;
import dev.tutti.mca.source.Assignment;
import dev.tutti.mca.source.Hocon;
import dev.tutti.mca.source.LauncherSettings;
import dev.tutti.mca.source.McaFile;
import dev.tutti.mca.source.Precedence;
import dev.tutti.mca.source.ProcessSettings;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/** The places that values come from, and their precedence. */
final class Sources {
    final List<Assignment> code = new ArrayList<>();
    final List<Config> configs = new ArrayList<>();
    final List<Path> configFiles = new ArrayList<>();
    final List<Path> mcaFiles = new ArrayList<>();
    Map<String, String> environment = System.getenv();
    Properties properties = System.getProperties();

    /** Returns every assignment, weakest first. */
    List<Assignment> read(Set<String> frameworks, ClassLoader loader, OpenMpiParameters openMpi) {
        String encoded = environment.getOrDefault(LauncherSettings.VARIABLE, "");
        List<Assignment> fromLauncher = encoded.isEmpty() ? List.of() : LauncherSettings.decode(encoded);
        List<Assignment> all = new ArrayList<>(fromLauncher);
        for (List<Assignment> config : readHocon(frameworks, loader, encoded.isEmpty())) {
            all.addAll(ProcessSettings.unambiguous(openMpi.translate(config)));
        }
        for (Path file : mcaFiles) {
            all.addAll(openMpi.translate(McaFile.read(file)));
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
    private List<List<Assignment>> readHocon(Set<String> frameworks, ClassLoader loader, boolean lookOnClassPath) {
        boolean given = !configs.isEmpty() || !configFiles.isEmpty();
        URL application = given || !lookOnClassPath ? null : loader.getResource("application.conf");
        if (!given && application == null) {
            return List.of();
        }
        Hocon hocon = new Hocon(frameworks, loader, properties, environment);
        if (application != null) {
            return List.of(hocon.read(application));
        }
        List<List<Assignment>> found = new ArrayList<>();
        for (Path file : configFiles) {
            found.add(hocon.read(file));
        }
        for (Config config : configs) {
            found.add(hocon.read(config));
        }
        return found;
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
