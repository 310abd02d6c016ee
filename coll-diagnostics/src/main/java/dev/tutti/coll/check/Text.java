package dev.tutti.coll.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** Short texts in messages between ranks: a length in two bytes, and then UTF-8. */
final class Text {
    private Text() {}

    /** Returns at most so many chars, on one line: they will stand in a table. */
    static String cut(String text, int longest) {
        String line = text.replace('\n', ' ').replace('\r', ' ');
        return line.length() <= longest ? line : line.substring(0, longest - 3) + "...";
    }

    static void put(ByteBuffer out, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        out.putChar((char) bytes.length).put(bytes);
    }

    static String get(ByteBuffer in) {
        byte[] bytes = new byte[in.getChar()];
        in.get(bytes);
        return new String(bytes, UTF_8);
    }
}
