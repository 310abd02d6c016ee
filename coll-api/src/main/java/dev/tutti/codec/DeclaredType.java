package dev.tutti.codec;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.List;

/**
 * A type without variables or wildcards.
 *
 * @param arguments its type arguments, of which a raw type has none; for an array, the type of its elements
 */
record DeclaredType(Class<?> raw, List<DeclaredType> arguments) {
    static DeclaredType of(Class<?> type) {
        return new DeclaredType(type, type.isArray() ? List.of(of(type.getComponentType())) : List.of());
    }

    /** Returns a type that is written in this one's declaration, with this one's arguments for the variables. */
    @SuppressWarnings("IfChainToSwitch") // A pattern switch costs a cold JVM milliseconds.
    DeclaredType resolve(Type type) {
        if (type instanceof ParameterizedType generic) {
            List<DeclaredType> resolved = new ArrayList<>();
            for (Type argument : generic.getActualTypeArguments()) {
                resolved.add(resolve(argument));
            }
            return new DeclaredType((Class<?>) generic.getRawType(), resolved);
        } else if (type instanceof GenericArrayType array) {
            DeclaredType element = resolve(array.getGenericComponentType());
            return new DeclaredType(element.raw.arrayType(), List.of(element));
        } else if (type instanceof WildcardType wildcard) {
            return resolve(wildcard.getUpperBounds()[0]);
        } else if (type instanceof TypeVariable<?> variable) {
            int index = List.of(raw.getTypeParameters()).indexOf(variable);
            return index >= 0 && argument(index).raw != Object.class ? argument(index) : boundOf(variable);
        }
        return of((Class<?>) type);
    }

    /** Returns one of its type arguments, which is {@code Object} if it has none. */
    DeclaredType argument(int index) {
        return arguments.isEmpty() ? of(Object.class) : arguments.get(index);
    }

    /** Returns a type that this sealed one permits, with those of its arguments that it passes on to this one. */
    DeclaredType permitted(Class<?> subtype) {
        List<Type> passed = List.of();
        for (Type implemented : subtype.getGenericInterfaces()) {
            if (implemented instanceof ParameterizedType generic && generic.getRawType() == raw) {
                passed = List.of(generic.getActualTypeArguments());
            }
        }
        List<DeclaredType> own = new ArrayList<>();
        for (TypeVariable<?> variable : subtype.getTypeParameters()) {
            own.add(passed.contains(variable) ? argument(passed.indexOf(variable)) : of(Object.class));
        }
        return new DeclaredType(subtype, own);
    }

    /** Returns a name that tells it from other types. A record's own {@code hashCode} is slow in a cold JVM. */
    String key() {
        StringBuilder key = new StringBuilder(raw.getName()).append('<');
        for (DeclaredType argument : arguments) {
            key.append(argument.key());
        }
        return key.append('>').toString();
    }

    /** Leaves out the bound's own arguments, which may name the variable again. */
    private static DeclaredType boundOf(TypeVariable<?> variable) {
        Type bound = variable.getBounds()[0];
        Type raw = bound instanceof ParameterizedType generic ? generic.getRawType() : bound;
        return of(raw instanceof Class<?> type ? type : Object.class);
    }
}
