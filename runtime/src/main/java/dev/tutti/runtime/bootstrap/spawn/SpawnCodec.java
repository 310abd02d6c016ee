package dev.tutti.runtime.bootstrap.spawn;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.Application;
import dev.tutti.BadArgumentException;
import dev.tutti.Rendezvous;
import java.io.ByteArrayOutputStream;
import java.net.ProtocolException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The bodies of SPAWN messages. Numbers have 32 bits, and a text or a list follows its length.
 *
 * <pre>
 * up:   id | members | lowest number | copies | applications, each: ranks | command | directory or ""
 * down: id | refusal or "" | if not refused: address | key | size | first number
 * </pre>
 */
public final class SpawnCodec {
    /** Far more ranks than a job will ever start, and few enough for a bit set. */
    private static final int HIGHEST_NUMBER = 1 << 27;

    /** The id tells a rank's questions apart. */
    public record Question(int id, SpawnRequest request) {}

    /** Has either an invitation or a refusal. */
    public record Answer(int id, @Nullable Invitation invitation, String refusal) {}

    private SpawnCodec() {}

    public static byte[] encode(Question question) {
        SpawnRequest request = question.request();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        write(out, question.id());
        write(out, request.members().size());
        request.members().forEach(member -> write(out, member));
        write(out, request.lowestNumber());
        write(out, request.copies());
        write(out, request.applications().size());
        for (Application application : request.applications()) {
            write(out, application.ranks());
            write(out, application.command().size());
            application.command().forEach(word -> write(out, word));
            write(out, application.directory().map(Path::toString).orElse(""));
        }
        return out.toByteArray();
    }

    public static byte[] encode(Answer answer) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        write(out, answer.id());
        write(out, answer.refusal());
        Invitation invitation = answer.invitation();
        if (invitation != null) {
            write(out, invitation.address());
            write(out, invitation.key());
            write(out, invitation.size());
            write(out, invitation.firstNumber());
        }
        return out.toByteArray();
    }

    public static Question question(byte[] body) throws ProtocolException {
        return decode(
                body,
                in -> new Question(
                        in.getInt(),
                        new SpawnRequest(
                                list(in, _ -> number(in, -1, HIGHEST_NUMBER)),
                                number(in, 0, HIGHEST_NUMBER),
                                number(in, 0, Integer.MAX_VALUE),
                                list(in, SpawnCodec::application))));
    }

    static Answer answer(byte[] body) throws ProtocolException {
        return decode(body, in -> {
            int id = in.getInt();
            String refusal = text(in);
            Invitation invitation = refusal.isEmpty()
                    ? new Invitation(
                            text(in), text(in), true, number(in, 1, Rendezvous.MAX_SIZE), number(in, 0, HIGHEST_NUMBER))
                    : null;
            return new Answer(id, invitation, refusal);
        });
    }

    private static <T> T decode(byte[] body, Function<ByteBuffer, T> reader) throws ProtocolException {
        try {
            return reader.apply(ByteBuffer.wrap(body));
        } catch (BufferUnderflowException | BadArgumentException | InvalidPathException _) {
            throw new ProtocolException("a malformed message about new ranks");
        }
    }

    private static Application application(ByteBuffer in) {
        return new Application(
                in.getInt(),
                list(in, SpawnCodec::text),
                Optional.of(text(in)).filter(path -> !path.isEmpty()).map(Path::of));
    }

    private static <T> List<T> list(ByteBuffer in, Function<ByteBuffer, T> element) {
        List<T> list = new ArrayList<>();
        for (int left = number(in, 0, Integer.MAX_VALUE); left > 0; left--) {
            list.add(element.apply(in));
        }
        return list;
    }

    private static String text(ByteBuffer in) {
        byte[] bytes = new byte[number(in, 0, in.remaining())];
        in.get(bytes);
        return new String(bytes, UTF_8);
    }

    private static int number(ByteBuffer in, int least, int most) {
        int number = in.getInt();
        if (number < least || number > most) {
            throw new BadArgumentException("number", number + " is out of range.");
        }
        return number;
    }

    private static void write(ByteArrayOutputStream out, int number) {
        out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(number).array());
    }

    private static void write(ByteArrayOutputStream out, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        write(out, bytes.length);
        out.writeBytes(bytes);
    }
}
