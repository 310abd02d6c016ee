package dev.tutti.system.rdma;

import dev.tutti.system.Command;

/** Lowers this process's limit of locked memory until it is closed. {@link SoftRoceIT} sees that it binds. */
final class LockedMemory implements AutoCloseable {
    private LockedMemory() {}

    static LockedMemory limit(long bytes) {
        set(Long.toString(bytes));
        return new LockedMemory();
    }

    @Override
    public void close() {
        set("unlimited");
    }

    private static void set(String soft) {
        Command.of("prlimit", "--pid", ProcessHandle.current().pid(), "--memlock=" + soft + ":")
                .run()
                .succeeded();
    }
}
