package dev.tutti.runtime.bootstrap.spawn;

import dev.tutti.Application;
import java.util.List;

/**
 * Asks for more ranks, and for the coordinator of a domain in which they follow the members.
 *
 * @param members the numbers in the job of the ranks that ask, in order; -1 for one of another job
 * @param lowestNumber what the newcomers' numbers start at, at least
 * @param copies how many more ranks are to run the program of the rank that sends this
 * @param applications the other programs to start
 */
public record SpawnRequest(List<Integer> members, int lowestNumber, int copies, List<Application> applications) {
    public int newcomers() {
        return copies + applications.stream().mapToInt(Application::ranks).sum();
    }
}
