package dev.tutti.launcher.rank;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each of these programs throws, and so shows its stack. */
@Timeout(60)
@SuppressWarnings({"UnusedMethod", "UnusedNestedClass", "DoNotCallSuggester"}) // They are found by name.
class MainThreadTest {
    private static RuntimeException failure(String text) {
        return new IllegalStateException(text + " on " + Thread.currentThread().getName());
    }

    static class Static {
        public static void main(String... words) {
            throw failure(words[0]);
        }
    }

    static class InheritsStatic extends Static {}

    static class Instance {
        void main(String[] words) {
            throw failure(words[0]);
        }
    }

    static class InheritsInstance extends Instance {}

    static final class PrivateConstructor {
        private PrivateConstructor() {}

        void main() {
            throw failure("none");
        }
    }

    interface Interface {
        static void main() {
            throw failure("none");
        }
    }

    static class Initialiser {
        static final int VALUE = Integer.parseInt("text");

        static void main() {}
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            Static,             Static.main,             word on main
            InheritsStatic,     Static.main,             word on main
            Instance,           Instance.main,           word on main
            InheritsInstance,   Instance.main,           word on main
            PrivateConstructor, PrivateConstructor.main, none on main
            Interface,          Interface.main,          none on main
            Initialiser,        Initialiser.<clinit>,    text
            """)
    void theProgramIsTheBottomFrame(String name, String frame, String message) throws Exception {
        String prefix = MainThreadTest.class.getName() + "$";
        Class<?> type = Class.forName(prefix + name, false, getClass().getClassLoader());
        CompletableFuture<Throwable> failure = new CompletableFuture<>();

        MainThread.start(MainMethod.of(type), new String[] {"word"}, failure::complete);

        Throwable thrown =
                failure.get() instanceof ExceptionInInitializerError error ? error.getCause() : failure.get();
        StackTraceElement bottom = thrown.getStackTrace()[thrown.getStackTrace().length - 1];
        assertThat(bottom.getClassName() + "." + bottom.getMethodName()).isEqualTo(prefix + frame);
        assertThat(thrown).hasMessageContaining(message);
    }
}
