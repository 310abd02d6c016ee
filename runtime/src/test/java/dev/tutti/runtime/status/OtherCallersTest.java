package dev.tutti.runtime.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class OtherCallersTest {
    private volatile boolean over;
    private volatile boolean printing;
    private final Object anything = new Object();

    @Test
    void aDaemonThatOnlyParksAndPrintsCannotCall() throws InterruptedException {
        assertThat(couldCall(Thread.ofPlatform().daemon(), this::parkAndPrint)).isFalse();
    }

    @Test
    void anyThreadThatIsNoDaemonCould() throws InterruptedException {
        assertThat(couldCall(Thread.ofPlatform().daemon(false), this::parkAndPrint))
                .isTrue();
    }

    @Test
    void aDaemonThatCallsAnotherMethodCould() throws InterruptedException {
        assertThat(couldCall(Thread.ofPlatform().daemon(), () -> parkAndPrint()))
                .isTrue();
    }

    @Test
    void aDaemonThatPrintsAnObjectCould() throws InterruptedException {
        assertThat(couldCall(Thread.ofPlatform().daemon(), this::parkAndPrintAnObject))
                .isTrue();
    }

    @Test
    void aDaemonThatRunsATaskCould() throws InterruptedException {
        assertThat(couldCall(Thread.ofPlatform().daemon(), new FutureTask<>(this::parkAndPrint, true)))
                .isTrue();
    }

    @Test
    void aDaemonWithAHandlerOfItsOwnCould() throws InterruptedException {
        assertThat(couldCall(Thread.ofPlatform().daemon().uncaughtExceptionHandler((_, _) -> {}), this::parkAndPrint))
                .isTrue();
    }

    private void parkAndPrint() {
        while (!over) {
            LockSupport.park();
        }
        if (printing) {
            IO.println("over");
        }
    }

    private void parkAndPrintAnObject() {
        while (!over) {
            LockSupport.park();
        }
        if (printing) {
            IO.println(anything);
        }
    }

    private boolean couldCall(Thread.Builder builder, Runnable body) throws InterruptedException {
        Thread thread = builder.start(body);
        try {
            while (thread.getState() != Thread.State.WAITING) {
                Thread.sleep(1);
            }
            return OtherCallers.couldCall(thread, List.of(thread.getStackTrace()));
        } finally {
            over = true;
            LockSupport.unpark(thread);
            thread.join();
        }
    }
}
