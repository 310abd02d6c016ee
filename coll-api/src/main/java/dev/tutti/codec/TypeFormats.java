package dev.tutti.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The formats of the types that a record may hold, other than primitives and records. */
final class TypeFormats {
    /** Collections grow beyond this as their elements come, or nested ones could each claim all the bytes left. */
    private static final int MOST_RESERVED = 1024;

    private TypeFormats() {}

    /** One byte for each char if all fit, and else two. UTF-8 would lose half of a surrogate pair. */
    record OfString() implements TypeFormat {
        @Override
        public void write(Object value, ValueWriter out) {
            String text = (String) value;
            int bits = 0;
            for (int i = 0; i < text.length(); i++) {
                bits |= text.charAt(i);
            }
            boolean wide = bits > 0xFF;
            out.writeBoolean(wide);
            out.writeCount(text.length());
            out.writeElements(wide ? text.toCharArray() : text.getBytes(ISO_8859_1));
        }

        @Override
        public String read(ValueReader in) throws IOException {
            return in.readBoolean()
                    ? new String((char[]) in.readElements(char.class, in.readCount()))
                    : new String((byte[]) in.readElements(byte.class, in.readCount()), ISO_8859_1);
        }
    }

    /** The constant's ordinal. */
    record OfEnum(Class<?> type, List<?> constants) implements TypeFormat {
        @Override
        public void write(Object value, ValueWriter out) {
            out.writeCount(((Enum<?>) type.cast(value)).ordinal());
        }

        @Override
        public Object read(ValueReader in) throws IOException {
            return constants.get(in.readChoice(constants.size(), type));
        }
    }

    /** The number of the permitted type, and then the value in that type's format. */
    record OfSealed(Class<?> type, List<Class<?>> permitted, List<TypeFormat> formats) implements TypeFormat {
        @Override
        public void write(Object value, ValueWriter out) throws IOException {
            int choice = 0;
            // The last format throws if the value is of no permitted type, as an unchecked cast can bring about.
            while (choice < permitted.size() - 1 && !permitted.get(choice).isInstance(value)) {
                choice++;
            }
            out.writeCount(choice);
            formats.get(choice).write(value, out);
        }

        @Override
        public Object read(ValueReader in) throws IOException {
            return formats.get(in.readChoice(formats.size(), type)).read(in);
        }
    }

    record OfOptional(TypeFormat content) implements TypeFormat {
        @Override
        public void write(Object value, ValueWriter out) throws IOException {
            content.writeOrNull(((Optional<?>) value).orElse(null), out);
        }

        @Override
        public Object read(ValueReader in) throws IOException {
            return Optional.ofNullable(content.readOrNull(in));
        }
    }

    record OfPrimitives(Class<?> element) implements TypeFormat {
        @Override
        public void write(Object value, ValueWriter out) {
            out.writeCount(Array.getLength(value));
            out.writeElements(value);
        }

        @Override
        public Object read(ValueReader in) throws IOException {
            return in.readElements(element, in.readCount());
        }
    }

    /** A list, a set or an array of objects: its size, and its elements in order. */
    record OfSequence(Class<?> type, TypeFormat element) implements TypeFormat {
        @Override
        public void write(Object value, ValueWriter out) throws IOException {
            Object[] elements = value instanceof Collection<?> collection ? collection.toArray() : (Object[]) value;
            out.writeCount(elements.length);
            for (Object each : elements) {
                element.writeOrNull(each, out);
            }
        }

        @Override
        public Object read(ValueReader in) throws IOException {
            int size = in.readSize();
            int reserved = Math.min(size, MOST_RESERVED);
            Collection<@Nullable Object> elements =
                    type == Set.class ? LinkedHashSet.newLinkedHashSet(reserved) : new ArrayList<>(reserved);
            for (int i = 0; i < size; i++) {
                elements.add(element.readOrNull(in));
            }
            return type.isArray()
                    ? elements.toArray((Object[]) Array.newInstance(type.getComponentType(), size))
                    : elements;
        }
    }

    record OfMap(TypeFormat keys, TypeFormat values) implements TypeFormat {
        @Override
        public void write(Object value, ValueWriter out) throws IOException {
            // A copy, so that the size is right even for a concurrent map.
            Object[] entries = ((Map<?, ?>) value).entrySet().toArray();
            out.writeCount(entries.length);
            for (Object each : entries) {
                Map.Entry<?, ?> entry = (Map.Entry<?, ?>) each;
                keys.writeOrNull(entry.getKey(), out);
                values.writeOrNull(entry.getValue(), out);
            }
        }

        @Override
        public Object read(ValueReader in) throws IOException {
            int size = in.readSize();
            Map<@Nullable Object, @Nullable Object> entries =
                    LinkedHashMap.newLinkedHashMap(Math.min(size, MOST_RESERVED));
            for (int i = 0; i < size; i++) {
                entries.put(keys.readOrNull(in), values.readOrNull(in));
            }
            return entries;
        }
    }
}
