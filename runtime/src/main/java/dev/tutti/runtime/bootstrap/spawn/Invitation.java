package dev.tutti.runtime.bootstrap.spawn;

import dev.tutti.TuttiException;

/**
 * What a process needs to join a new domain: a fixed set of ranks with a coordinator and transports of their own.
 *
 * @param address where the domain's coordinator listens
 * @param key random text that tells the domain from others with the same job's secret
 * @param launched whether the coordinator is in a launcher, rather than in the domain's rank 0
 * @param size the number of ranks in the domain
 * @param firstNumber the number in the job of the first newcomer; the others follow it
 */
public record Invitation(String address, String key, boolean launched, int size, int firstNumber) {
    /** Reads what {@link #text} has written. */
    public static Invitation parse(String text) {
        String[] words = text.split(" ", 5);
        try {
            return new Invitation(
                    words[4],
                    words[0],
                    Boolean.parseBoolean(words[1]),
                    Integer.parseInt(words[2]),
                    Integer.parseInt(words[3]));
        } catch (NumberFormatException | IndexOutOfBoundsException e) {
            throw new TuttiException("The invitation to join more ranks is malformed.", e);
        }
    }

    public String text() {
        return key + " " + launched + " " + size + " " + firstNumber + " " + address;
    }

    /** Returns the secret that the domain's ranks prove. */
    public static String secret(String jobSecret, String key) {
        return jobSecret + " " + key;
    }
}
