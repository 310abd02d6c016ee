package dev.tutti.mca.config;

import dev.tutti.mca.context.ContextLoader;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Proxy;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Stands between Tutti and the objects that a plugin hands out. Their code runs with the plugin's context class loader,
 * and what it throws names the plugin.
 *
 * @param exception makes the exception that the caller's own callers expect, from a message and a cause
 */
public record PluginBoundary(InstalledComponent plugin, BiFunction<String, Throwable, RuntimeException> exception) {
    private static final String TUTTI = "dev.tutti.";

    /** Switches to the plugin's context class loader, until the result is closed. */
    public ContextLoader enter() {
        return ContextLoader.forCodeOf(plugin.component());
    }

    /** Returns what to throw for a failure. Tutti's own, such as a peer's death, only pass through the plugin. */
    public RuntimeException named(Throwable failure) {
        if (failure instanceof OutOfMemoryError survivable) {
            throw survivable;
        }
        StackTraceElement[] trace = failure.getStackTrace();
        if (failure instanceof RuntimeException own
                && failure.getClass().getName().startsWith(TUTTI)
                && (trace.length == 0 || trace[0].getClassName().startsWith(TUTTI))) {
            return own;
        }
        return blamed(failure);
    }

    /** Returns an exception that names the plugin, whatever the failure. */
    public RuntimeException blamed(Throwable failure) {
        return exception.apply("A call failed in " + plugin + ": " + failure, failure);
    }

    /** Returns a proxy for one of the plugin's objects. What that returns of Tutti's interfaces is guarded in turn. */
    public <T> T guard(Class<T> type, T target) {
        return type.cast(proxy(type, target));
    }

    private Object proxy(Class<?> type, Object target) {
        Set<Class<?>> interfaces = new LinkedHashSet<>(List.of(type));
        for (Class<?> each = target.getClass(); each != null; each = each.getSuperclass()) {
            for (Class<?> other : each.getInterfaces()) {
                if (Modifier.isPublic(other.getModifiers()) && !other.isSealed() && other.getClassLoader() != null) {
                    interfaces.add(other);
                }
            }
        }
        return Proxy.newProxyInstance(
                target.getClass().getClassLoader(), interfaces.toArray(Class<?>[]::new), new Guard(this, target));
    }

    private static boolean isGuarded(Class<?> type) {
        return type.isInterface()
                && !type.isSealed()
                && (type == Runnable.class || type.getName().startsWith(TUTTI));
    }

    private record Guard(PluginBoundary boundary, Object target) implements InvocationHandler {
        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
                throws IllegalAccessException {
            if (method.getDeclaringClass() == Object.class
                    && arguments != null
                    && arguments[0] != null
                    && Proxy.isProxyClass(arguments[0].getClass())
                    && Proxy.getInvocationHandler(arguments[0]) instanceof Guard other) {
                return target.equals(other.target);
            }
            Object result;
            try (ContextLoader _ = boundary.enter()) {
                result = method.invoke(target, arguments);
            } catch (InvocationTargetException e) {
                throw boundary.named(Objects.requireNonNull(e.getCause()));
            }
            if (result != null && isGuarded(method.getReturnType())) {
                return boundary.proxy(method.getReturnType(), result);
            }
            if (result instanceof List<?> list
                    && method.getGenericReturnType() instanceof ParameterizedType generic
                    && generic.getActualTypeArguments()[0] instanceof Class<?> element
                    && isGuarded(element)) {
                return list.stream().map(each -> boundary.proxy(element, each)).toList();
            }
            return result;
        }
    }
}
