package dev.tutti.runtime.bootstrap;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;

/**
 * What a {@link LobbyGuest} is sent once it has been taken.
 *
 * @param firstRank the guest's rank in the new domain; or its group's first, which the others follow
 */
public record Ticket(Invitation invitation, int firstRank) {
    byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeUTF(invitation.address());
            out.writeUTF(invitation.key());
            out.writeBoolean(invitation.launched());
            out.writeInt(invitation.size());
            out.writeInt(invitation.firstNumber());
            out.writeInt(firstRank);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static Ticket decode(byte[] bytes) throws ProtocolException {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            return new Ticket(
                    new Invitation(in.readUTF(), in.readUTF(), in.readBoolean(), in.readInt(), in.readInt()),
                    in.readInt());
        } catch (IOException _) {
            throw new ProtocolException("a malformed invitation");
        }
    }
}
