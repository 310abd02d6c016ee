package dev.tutti.launcher.rank;

import dev.tutti.launcher.UsageException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Java's launch protocol: main may be static or not, inherited or not, and may do without its arguments.
 *
 * @param constructor null if main is static
 */
record MainMethod(Class<?> type, Method method, @Nullable Constructor<?> constructor) {
    static MainMethod of(Class<?> type) {
        Method main = find(type, String[].class);
        if (main == null) {
            main = find(type);
        }
        if (main == null) {
            throw new UsageException(
                    type.getName() + " has no main method. Declare void main() or void main(String[]).");
        }
        return new MainMethod(type, main, Modifier.isStatic(main.getModifiers()) ? null : constructorOf(type));
    }

    /** Returns whether a class that we add to the main class's package can make the call. */
    boolean isAccessible() {
        return type.getModule() == MainMethod.class.getModule()
                && (method.getDeclaringClass() == type || Modifier.isPublic(method.getModifiers()))
                && (constructor == null || !Modifier.isPrivate(constructor.getModifiers()));
    }

    /** Returns a handle without parameters that makes an instance, if main needs one, and calls main. */
    MethodHandle handle(String[] arguments) throws IllegalAccessException {
        method.setAccessible(true);
        MethodHandle handle = MethodHandles.lookup().unreflect(method).asFixedArity();
        if (constructor != null) {
            constructor.setAccessible(true);
            handle = MethodHandles.collectArguments(
                    handle.asType(handle.type().changeParameterType(0, type)),
                    0,
                    MethodHandles.lookup().unreflectConstructor(constructor));
        }
        return method.getParameterCount() == 0 ? handle : handle.bindTo(arguments);
    }

    private static @Nullable Method find(Class<?> type, Class<?>... parameters) {
        List<Method> candidates = new ArrayList<>();
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            candidates.addAll(List.of(each.getDeclaredMethods()));
        }
        candidates.addAll(List.of(type.getMethods()));
        for (Method method : candidates) {
            if (method.getName().equals("main")
                    && method.getReturnType() == void.class
                    && !Modifier.isPrivate(method.getModifiers())
                    && List.of(method.getParameterTypes()).equals(List.of(parameters))) {
                return method;
            }
        }
        return null;
    }

    private static Constructor<?> constructorOf(Class<?> type) {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == 0 && !Modifier.isAbstract(type.getModifiers())) {
                return constructor;
            }
        }
        throw new UsageException(
                type.getName() + " cannot be made without arguments, so its main method must be static.");
    }
}
