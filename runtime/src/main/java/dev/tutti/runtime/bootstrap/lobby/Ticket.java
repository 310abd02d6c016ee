package dev.tutti.runtime.bootstrap.lobby;

import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.spawn.Invitation;

/**
 * What a {@link LobbyGuest} is sent once it has been taken.
 *
 * @param firstRank the guest's rank in the new domain; or its group's first, which the others follow
 */
public record Ticket(Invitation invitation, int firstRank) {
    /** Reads what {@link #text} has written. */
    public static Ticket parse(String text) {
        String[] words = text.split(" ", 2);
        if (words.length < 2 || !words[0].matches("\\d{1,9}")) {
            throw new TuttiException("The invitation to join more ranks is malformed.");
        }
        return new Ticket(Invitation.parse(words[1]), Integer.parseInt(words[0]));
    }

    public String text() {
        return firstRank + " " + invitation.text();
    }
}
