package dev.tutti.testkit.run;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** Sees, and may replace, what the methods of an object return. */
@FunctionalInterface
interface Interceptor {
    @Nullable
    Object returned(String method, @Nullable Object result);

    /** Returns a proxy that forwards every method, default ones too, and is equal only to itself. */
    @SuppressWarnings("ReferenceEquality")
    static <T> T around(Class<T> type, T target, Interceptor interceptor) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().equals("equals")) {
                        return proxy == arguments[0];
                    }
                    try {
                        return interceptor.returned(method.getName(), method.invoke(target, arguments));
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
