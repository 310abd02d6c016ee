package dev.tutti.launcher.job;

import dev.tutti.transport.network.PortRange;
import java.util.List;

/**
 * What to run, already checked. It does not say on which hosts.
 *
 * @param applications in the order of their ranks
 * @param resolver finds the programs that ranks start later
 * @param ports where the launcher may listen for the ranks
 */
public record JobPlan(List<AppContext> applications, ApplicationResolver resolver, PortRange ports, boolean tagOutput) {
    public JobPlan {
        applications = AppContext.numbered(applications);
    }

    /** Returns how many ranks the job starts with. */
    public int ranks() {
        int ranks = 0;
        for (AppContext application : applications) {
            ranks += application.ranks();
        }
        return ranks;
    }

    /** Returns what one of the first ranks runs. */
    public AppContext applicationOf(int rank) {
        int end = 0;
        for (AppContext application : applications) {
            end += application.ranks();
            if (rank < end) {
                return application;
            }
        }
        throw new IndexOutOfBoundsException(rank);
    }

    /** Returns the main classes, as in {@code Master : Worker}. */
    String programs() {
        return String.join(
                " : ",
                applications.stream()
                        .map(application -> application.program().mainClass())
                        .toList());
    }
}
