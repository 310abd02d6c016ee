package dev.tutti.codec;

import dev.tutti.codec.TypeFormats.OfEnum;
import dev.tutti.codec.TypeFormats.OfMap;
import dev.tutti.codec.TypeFormats.OfOptional;
import dev.tutti.codec.TypeFormats.OfPrimitives;
import dev.tutti.codec.TypeFormats.OfSealed;
import dev.tutti.codec.TypeFormats.OfSequence;
import dev.tutti.codec.TypeFormats.OfString;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Executable;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Makes the format of a type from its declaration, and throws {@link IllegalArgumentException} for one that has none.
 * On the way it describes the declaration, so that two ranks can compare theirs.
 */
final class FormatBuilder {
    /** Only a generic record that holds itself with ever longer arguments gets there. */
    private static final int LONGEST_KEY = 4000;

    private final Map<String, RecordFormat> records = new HashMap<>();
    private final StringBuilder description = new StringBuilder();

    /** Returns a hash of the simple names of all types, components and constants so far. It is FNV-1a. */
    long fingerprint() {
        long hash = 0xCBF29CE484222325L;
        for (int i = 0; i < description.length(); i++) {
            hash = (hash ^ description.charAt(i)) * 0x100000001B3L;
        }
        return hash;
    }

    /** Returns a type's format. An error names the place where the type is used. */
    TypeFormat formatOf(DeclaredType type, String place) {
        description.append(type.raw().getSimpleName()).append('(');
        TypeFormat format = choose(type, place);
        description.append(')');
        return format;
    }

    private TypeFormat choose(DeclaredType type, String place) {
        Class<?> raw = type.raw();
        PrimitiveFormat primitive = PrimitiveFormat.find(raw);
        if (primitive != null) {
            return primitive;
        } else if (raw == String.class) {
            return new OfString();
        } else if (raw.isArray() && raw.getComponentType().isPrimitive()) {
            return new OfPrimitives(raw.getComponentType());
        } else if (raw.isArray() || raw == List.class || raw == Set.class) {
            return new OfSequence(raw, formatOf(type.argument(0), place));
        } else if (raw == Map.class) {
            return new OfMap(formatOf(type.argument(0), place), formatOf(type.argument(1), place));
        } else if (raw == Optional.class) {
            return new OfOptional(formatOf(type.argument(0), place));
        } else if (raw.isEnum()) {
            return ofEnum(raw);
        } else if (raw.isRecord()) {
            return ofRecord(type);
        } else if (raw.isSealed() && raw.isInterface()) {
            return ofSealed(type, place);
        }
        throw new IllegalArgumentException(
                place + " holds " + raw.getTypeName() + ", which cannot be encoded. " + fix(raw));
    }

    private TypeFormat ofEnum(Class<?> type) {
        List<?> constants = List.of(type.getEnumConstants());
        for (Object constant : constants) {
            description.append(((Enum<?>) constant).name()).append(',');
        }
        return new OfEnum(type, constants);
    }

    private TypeFormat ofSealed(DeclaredType type, String place) {
        // Reflection promises no order.
        Map<String, Class<?>> sorted = new TreeMap<>();
        for (Class<?> subtype : type.raw().getPermittedSubclasses()) {
            sorted.put(subtype.getSimpleName() + " " + subtype.getName(), subtype);
        }
        List<TypeFormat> formats = new ArrayList<>();
        for (Class<?> subtype : sorted.values()) {
            formats.add(formatOf(type.permitted(subtype), place));
        }
        return new OfSealed(type.raw(), List.copyOf(sorted.values()), List.copyOf(formats));
    }

    private TypeFormat ofRecord(DeclaredType type) {
        String key = type.key();
        if (key.length() > LONGEST_KEY) {
            throw new IllegalArgumentException(type.raw().getSimpleName() + "'s type arguments grow without end.");
        }
        RecordFormat format = records.get(key);
        if (format == null) {
            format = new RecordFormat();
            records.put(key, format);
            try {
                define(format, type);
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException(type.raw().getName() + " cannot be inspected: " + e, e);
            }
        }
        return format.resolved();
    }

    private void define(RecordFormat format, DeclaredType type) throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        RecordComponent[] components = type.raw().getRecordComponents();
        Class<?>[] parameters = new Class<?>[components.length];
        List<MethodHandle> accessors = new ArrayList<>();
        List<TypeFormat> formats = new ArrayList<>();
        for (int i = 0; i < components.length; i++) {
            RecordComponent component = components[i];
            parameters[i] = component.getType();
            accessors.add(lookup.unreflect(accessible(component.getAccessor())));
            description.append(component.getName()).append(':');
            formats.add(formatOf(
                    type.resolve(component.getGenericType()), type.raw().getSimpleName() + "." + component.getName()));
        }
        format.define(
                lookup.unreflectConstructor(accessible(type.raw().getDeclaredConstructor(parameters))),
                accessors,
                formats);
    }

    private static <M extends Executable> M accessible(M member) {
        if (member.trySetAccessible()) {
            return member;
        }
        Class<?> type = member.getDeclaringClass();
        Module tutti = FormatBuilder.class.getModule();
        throw new IllegalArgumentException(type.getName() + " is hidden in " + type.getModule() + ". Add \"opens "
                + type.getPackageName() + (tutti.isNamed() ? " to " + tutti.getName() : "")
                + ";\" to its module-info.java, or make the record public and export its package.");
    }

    private static String fix(Class<?> type) {
        if (type == Object.class) {
            return "Declare what it holds, as in List<String>. A generic record gets its type arguments from a record"
                    + " that holds it.";
        }
        for (Class<?> collection : List.of(List.class, Set.class, Map.class)) {
            if (collection.isAssignableFrom(type)) {
                return "Declare it as a " + collection.getSimpleName() + ".";
            }
        }
        return "Use records, enums, sealed interfaces of them, primitives, arrays, String, Optional, List, Set and Map;"
                + " Codec.convert turns other values into those.";
    }
}
