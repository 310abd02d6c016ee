package dev.tutti.runtime.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.Consumer;

/** Writes what a {@link StatusDecoder} reads. A number takes 7 bits a byte, the lowest first; a length precedes all else. */
final class StatusEncoder {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    StatusEncoder number(long value) {
        long rest = value;
        while (rest >>> 7 != 0) {
            out.write((int) rest | 0x80);
            rest >>>= 7;
        }
        out.write((int) rest);
        return this;
    }

    StatusEncoder flag(boolean value) {
        return number(value ? 1 : 0);
    }

    StatusEncoder bytes(byte[] value) {
        number(value.length);
        out.writeBytes(value);
        return this;
    }

    StatusEncoder text(String value) {
        return bytes(value.getBytes(UTF_8));
    }

    StatusEncoder numbers(List<? extends Number> values) {
        number(values.size());
        for (Number value : values) {
            number(value.longValue());
        }
        return this;
    }

    <T> StatusEncoder list(List<T> items, Consumer<T> writer) {
        number(items.size());
        items.forEach(writer);
        return this;
    }

    // No lambdas: every rank comes here as it leaves.
    StatusEncoder logs(List<CallLog> logs) {
        number(logs.size());
        for (CallLog log : logs) {
            number(log.communicator()).text(log.name()).number(log.state().ordinal());
            bytes(log.members().toByteArray()).number(log.count()).number(log.hash());
            numbers(log.last()).number(log.pending().size());
            for (CallLog.Pending pending : log.pending()) {
                number(pending.number()).number(pending.form().ordinal());
            }
        }
        return this;
    }

    int size() {
        return out.size();
    }

    byte[] toBytes() {
        return out.toByteArray();
    }
}
