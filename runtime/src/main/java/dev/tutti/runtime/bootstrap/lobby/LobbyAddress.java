package dev.tutti.runtime.bootstrap.lobby;

import dev.tutti.BadArgumentException;
import dev.tutti.ConfigurationException;
import dev.tutti.runtime.bootstrap.Lobby;
import dev.tutti.runtime.bootstrap.connection.CoordinatorAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a {@link Lobby} is.
 *
 * @param id tells a port from any other that has, or once had, the same TCP port
 * @param mayBeServed whether others take the address over when nobody listens there, as they do unless it is a port's
 *     or a launcher's
 */
record LobbyAddress(CoordinatorAddress location, int id, boolean mayBeServed) {
    private static final Pattern PORT_NAME = Pattern.compile("([^/]+)/([0-9a-f]{1,8})");

    static LobbyAddress ofJob(String address, boolean launched) {
        return new LobbyAddress(CoordinatorAddress.parse(address), Lobby.OF_JOB, !launched);
    }

    /** Reads a {@link #portName}. */
    static LobbyAddress ofPort(String name) {
        Matcher matcher = PORT_NAME.matcher(name.strip());
        int id = matcher.matches() ? Integer.parseUnsignedInt(matcher.group(2), 16) : Lobby.OF_JOB;
        try {
            if (id != Lobby.OF_JOB) {
                return new LobbyAddress(CoordinatorAddress.parse(matcher.group(1)), id, false);
            }
        } catch (ConfigurationException _) {
            // Its message speaks of a rendezvous.
        }
        throw new BadArgumentException(
                "port", "\"" + name + "\" is not the name of a port. Pass what Port.name() gave.");
    }

    /** Returns {@code host:port,host:port/id}. */
    String portName() {
        return location.text() + "/" + Integer.toHexString(id);
    }

    boolean isPort() {
        return id != Lobby.OF_JOB;
    }
}
