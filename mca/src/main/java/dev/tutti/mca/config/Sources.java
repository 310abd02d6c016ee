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

/** The places that values come from, and their order of strength. */
final class Sources {
    final List<Assignment> code = new ArrayList<>();
    final List<Config> configs = new ArrayList<>();
    final List<Path> configFiles = new ArrayList<>();
    final List<Path> mcaFiles = new ArrayList<>();
    Map<String, String> environment = System.getenv();
    Properties properties = System.getProperties();

    /** Returns every assignment, weakest first. */
    List<Assignment> read(Set<String> frameworks, ClassLoader loader) {
        String handoff = environment.getOrDefault(LauncherSettings.VARIABLE, "");
        List<Assignment> handed = handoff.isEmpty() ? List.of() : LauncherSettings.decode(handoff);
        List<Assignment> all = new ArrayList<>(handed);
        all.addAll(readHocon(frameworks, loader, handoff.isEmpty()));
        for (Path file : mcaFiles) {
            all.addAll(McaFile.read(file));
        }
        List<Assignment> variables = new ArrayList<>(ProcessSettings.ofOpenMpiEnvironment(environment));
        variables.addAll(ProcessSettings.ofEnvironment(environment));
        for (Assignment variable : variables) {
            if (!isInherited(variable, handed)) {
                all.add(variable);
            }
        }
        all.addAll(ProcessSettings.ofProperties(properties));
        all.addAll(code);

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

    private List<Assignment> readHocon(Set<String> frameworks, ClassLoader loader, boolean lookOnClassPath) {
        boolean given = !configs.isEmpty() || !configFiles.isEmpty();
        URL application = given || !lookOnClassPath ? null : loader.getResource("application.conf");
        if (!given && application == null) {
            return List.of();
        }
        Hocon hocon = new Hocon(frameworks, loader, properties, environment);
        if (application != null) {
            return hocon.read(application);
        }
        List<Assignment> found = new ArrayList<>();
        for (Path file : configFiles) {
            found.addAll(hocon.read(file));
        }
        for (Config config : configs) {
            found.addAll(hocon.read(config));
        }
        return found;
    }

    /** The launcher's copy of a variable is the better one: it knows the folder that a relative path starts from. */
    private static boolean isInherited(Assignment variable, List<Assignment> handed) {
        for (Assignment other : handed) {
            if (other.source().equals(variable.source()) && other.text().equals(variable.text())) {
                return true;
            }
        }
        return false;
    }
}
