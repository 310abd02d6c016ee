package dev.tutti.launcher.remote;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the launcher and an agent say to each other, on the agent's standard input and output. No shell ever sees it.
 * It is one line of text, since srun passes on only whole lines, and has a prefix, since login scripts print lines too:
 *
 * <pre>@tutti TYPE number base64 base64 ...</pre>
 *
 * @param number a rank, unless the type says otherwise
 */
record AgentMessage(MessageType type, int number, List<byte[]> parts) {
    static final String PREFIX = "@tutti ";

    /** The most bytes of a stream in one message. */
    static final int CHUNK = 48 << 10;

    enum MessageType {
        /** To the agent: the number says among how many ranks this host is divided, from now on. */
        RANKS,
        /** The name and contents of a class that the launcher has compiled. */
        FILE,
        ARGUMENTS,
        JVM_OPTIONS,
        /** A relative entry is a folder of compiled classes. */
        CLASS_PATH,
        ENVIRONMENT,
        /** The folder to work in; the number is 1 if the user asked for it. */
        DIRECTORY,
        /** The main class, which ends the description of an application; the number is of its ranks. */
        PROGRAM,
        /** Start a rank of the application that was described last, with these environment variables. */
        START,
        /** Send all ranks the signal of this name. */
        SIGNAL,
        /** Kill a rank, and what it has started. */
        KILL,
        /** Bytes for rank 0, or none at the end. The next are sent after {@link #INPUT_WRITTEN}. */
        INPUT,

        /** To the launcher: the agent has started, and is of this version. */
        HELLO,
        /** Why the host cannot start a rank. */
        REFUSED,
        /** Rank 0 has been given the last {@link #INPUT}. */
        INPUT_WRITTEN,
        OUT,
        ERR,
        /** The status and, if the rank threw, the peer, summary and stack trace. It follows all of its output. */
        EXITED
    }

    static AgentMessage of(MessageType type, int number, List<?> texts) {
        return new AgentMessage(
                type,
                number,
                texts.stream().map(text -> text.toString().getBytes(UTF_8)).toList());
    }

    static AgentMessage of(MessageType type, int number, Map<String, String> variables) {
        return of(
                type,
                number,
                variables.entrySet().stream()
                        .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
                        .toList());
    }

    /** Reads a line that starts with the prefix. */
    static AgentMessage parse(String line) throws ProtocolException {
        try {
            List<String> words = List.of(line.split(" ", -1));
            List<byte[]> parts = new ArrayList<>();
            words.subList(3, words.size())
                    .forEach(word -> parts.add(Base64.getDecoder().decode(word)));
            return new AgentMessage(MessageType.valueOf(words.get(1)), Integer.parseInt(words.get(2)), parts);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new ProtocolException("a garbled message (" + e.getMessage() + ")");
        }
    }

    void writeTo(OutputStream out) throws IOException {
        out.write((PREFIX + type + " " + number).getBytes(US_ASCII));
        for (byte[] part : parts) {
            out.write(' ');
            out.write(Base64.getEncoder().encode(part));
        }
        out.write('\n');
        out.flush();
    }

    String text(int index) {
        return new String(parts.get(index), UTF_8);
    }

    List<String> texts() {
        return parts.stream().map(part -> new String(part, UTF_8)).toList();
    }

    Map<String, String> variables() {
        Map<String, String> variables = new HashMap<>();
        for (int i = 0; i < parts.size(); i += 2) {
            variables.put(text(i), text(i + 1));
        }
        return variables;
    }
}
