package dev.tutti.launcher.signals;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What this process does with one signal. It uses {@code sun.misc.Signal}, which the JDK keeps for this purpose, by
 * reflection: javac's warning about that class cannot be suppressed.
 */
final class SignalHandler implements InvocationHandler, AutoCloseable {
    private final String name;
    private final Consumer<String> action;
    private final Class<?> type;
    private final Object signal;
    private final Method handle;
    private final Object previous;

    private SignalHandler(String name, Consumer<String> action) throws ReflectiveOperationException {
        this.name = name;
        this.action = action;
        type = Class.forName("sun.misc.SignalHandler");
        signal = signal(name);
        handle = signal.getClass().getMethod("handle", signal.getClass(), type);
        previous = set(Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {type}, this));
    }

    /**
     * Has each signal of this name, such as {@code TERM}, start a thread that runs the action. HUP, INT and TERM stay
     * ignored if the process was started so, as by {@code nohup}.
     */
    static SignalHandler install(String name, Consumer<String> action) {
        try {
            return new SignalHandler(name, action);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This JDK cannot handle signals.", e);
        }
    }

    /** Returns a signal's number, which may differ between operating systems. */
    static int number(String name) {
        try {
            Object signal = signal(name);
            return (int) signal.getClass().getMethod("getNumber").invoke(signal);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("There is no signal " + name + ".", e);
        }
    }

    /** Ignores the signal until the result is run. */
    Runnable suspend() {
        try {
            Object handler = set(type.getField("SIG_IGN").get(null));
            return () -> set(handler);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This JDK cannot handle signals.", e);
        }
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, @Nullable Object[] arguments)
            throws ReflectiveOperationException {
        if (method.getDeclaringClass() == Object.class) {
            return method.invoke(this, arguments);
        }
        action.accept(name);
        return null;
    }

    @Override
    public void close() {
        var _ = set(previous);
    }

    private static Object signal(String name) throws ReflectiveOperationException {
        return Class.forName("sun.misc.Signal").getConstructor(String.class).newInstance(name);
    }

    /** Returns the handler that it has replaced. */
    private Object set(Object handler) {
        try {
            return handle.invoke(null, signal, handler);
        } catch (InvocationTargetException _) {
            return handler; // The JVM keeps the signal to itself, as under -Xrs.
        } catch (IllegalAccessException e) {
            throw new LinkageError("This JDK cannot handle signals.", e);
        }
    }
}
