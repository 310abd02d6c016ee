package dev.tutti.mca.source;

import dev.tutti.mca.McaException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;

/** Reads the process's environment variables and system properties. */
public final class ProcessSettings {
    /** The variable that names a HOCON file. */
    public static final String CONFIG_FILE = "TUTTI_CONFIG";

    /** The variable that names an Open MPI parameter file. */
    public static final String MCA_FILE = "TUTTI_MCA_FILE";

    private static final String VARIABLE = "TUTTI_MCA_";
    private static final String PROPERTY = "tutti.";

    private ProcessSettings() {}

    /** Returns what the {@code TUTTI_MCA_} variables set. */
    public static List<Assignment> ofEnvironment(Map<String, String> environment) {
        List<Assignment> found = new ArrayList<>();
        for (Map.Entry<String, String> variable : environment.entrySet()) {
            String key = variable.getKey();
            if (startsWith(key, VARIABLE) && !key.equals(MCA_FILE)) {
                found.add(Assignment.of(
                        key.substring(VARIABLE.length()), variable.getValue(), Precedence.ENVIRONMENT, key));
            }
        }
        return unambiguous(found);
    }

    /**
     * Returns whether a variable starts with {@code TUTTI_} and may be meant for a parameter, but is not read as one. The
     * variables that every rank has are told apart here, as a search for a similar name would slow its start.
     */
    public static boolean isStray(String variable) {
        return startsWith(variable, "TUTTI_")
                && !startsWith(variable, VARIABLE)
                && !List.of("TUTTI_RANK", "TUTTI_SIZE", "TUTTI_SECRET", "TUTTI_CACHE", CONFIG_FILE)
                        .contains(variable)
                && !variable.startsWith("TUTTI_RENDEZVOUS");
    }

    /** Returns what Open MPI's {@code OMPI_MCA_}, {@code PRTE_MCA_} and {@code PMIX_MCA_} variables set. */
    public static List<Assignment> ofOpenMpiEnvironment(Map<String, String> environment) {
        List<Assignment> found = new ArrayList<>();
        for (Map.Entry<String, String> variable : environment.entrySet()) {
            String key = variable.getKey();
            if (key.startsWith("OMPI_MCA_") || key.startsWith("PRTE_MCA_") || key.startsWith("PMIX_MCA_")) {
                found.add(Assignment.of(
                        key.substring(key.indexOf("_MCA_") + "_MCA_".length()),
                        variable.getValue(),
                        Precedence.OPEN_MPI_ENVIRONMENT,
                        key));
            }
        }
        return found;
    }

    /** Returns what the {@code tutti.} properties set. */
    public static List<Assignment> ofProperties(Properties properties) {
        List<Assignment> found = new ArrayList<>();
        for (String key : new TreeSet<>(properties.stringPropertyNames())) {
            if (startsWith(key, PROPERTY)) {
                String text = properties.getProperty(key, "");
                String name = Assignment.nameOf(key.substring(PROPERTY.length()));
                found.add(new Assignment(name, text.strip(), Precedence.PROPERTY, "-D" + key, folderOf(properties)));
            }
        }
        return unambiguous(found);
    }

    /** Returns the folder of the JVM that has these properties, as a launcher's ranks may work elsewhere; "" for this. */
    static String folderOf(Properties properties) {
        String folder = properties.getProperty("user.dir", "");
        return folder.equals(System.getProperty("user.dir")) ? "" : folder;
    }

    /** Refuses two spellings of one name with different values, in a source that has no order to decide by. */
    public static List<Assignment> unambiguous(List<Assignment> assignments) {
        Map<String, Assignment> byName = new LinkedHashMap<>();
        for (Assignment assignment : assignments) {
            Assignment other = byName.put(assignment.name(), assignment);
            if (other != null && !other.text().equals(assignment.text())) {
                throw new McaException(assignment.describe() + " contradicts " + other.describe()
                        + ". Both spell the same parameter: remove one.");
            }
        }
        return List.copyOf(byName.values());
    }

    private static boolean startsWith(String key, String prefix) {
        return key.regionMatches(true, 0, prefix, 0, prefix.length());
    }
}
