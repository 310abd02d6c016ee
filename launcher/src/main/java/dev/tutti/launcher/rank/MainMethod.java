package dev.tutti.launcher.rank;

import dev.tutti.launcher.UsageException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Java's launch protocol: main may be static or not, inherited or not, and may do without its arguments. */
final class MainMethod {
    private MainMethod() {}

    static void invoke(String className, String[] arguments) throws Throwable {
        Class<?> type = Class.forName(className, true, ClassLoader.getSystemClassLoader());
        Method main = find(type, String[].class);
        if (main == null) {
            main = find(type);
        }
        if (main == null) {
            throw new UsageException(className + " has no main method. Declare void main() or void main(String[]).");
        }
        main.setAccessible(true);
        // Unlike reflection, a handle adds no frames to the program's stack traces.
        MethodHandle handle = MethodHandles.lookup().unreflect(main).asFixedArity();
        if (!Modifier.isStatic(main.getModifiers())) {
            handle = handle.bindTo(instantiate(type));
        }
        if (main.getParameterCount() == 0) {
            handle.invokeExact();
        } else {
            handle.invokeExact(arguments);
        }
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

    private static Object instantiate(Class<?> type) throws Throwable {
        try {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (NoSuchMethodException | InstantiationException e) {
            throw new UsageException(
                    type.getName() + " cannot be made without arguments, so its main method must be static.", e);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }
}
