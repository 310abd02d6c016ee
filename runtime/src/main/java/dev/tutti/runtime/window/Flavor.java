package dev.tutti.runtime.window;

/** How a window was made. */
enum Flavor {
    CREATED("createWindow"),
    ALLOCATED("allocateWindow"),
    SHARED("allocateSharedWindow"),
    DYNAMIC("createDynamicWindow");

    private final String method;

    Flavor(String method) {
        this.method = method;
    }

    @Override
    public String toString() {
        return method;
    }
}
