package dev.tutti;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

final class Refusals {
    private Refusals() {}

    static void assertRefused(String argument, String words, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOf(BadArgumentException.class)
                .hasMessageStartingWith(argument + ": ")
                .hasMessageContaining(words);
    }
}
