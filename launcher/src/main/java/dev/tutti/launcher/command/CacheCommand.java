package dev.tutti.launcher.command;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.cache.StartupCache;
import dev.tutti.launcher.training.CacheMaker;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "cache", description = "Make the cache that speeds up the start of jobs, and print its folder.")
final class CacheCommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException, InterruptedException {
        StartupCache cache = StartupCache.current()
                .orElseThrow(() -> new UsageException("the cache is off: TUTTI_CACHE is \"off\", there is no HOME,"
                        + " its path or the installation's has a colon, or one of JAVA_TOOL_OPTIONS, JDK_JAVA_OPTIONS"
                        + " and _JAVA_OPTIONS is set."));
        if (!cache.isComplete()) {
            CacheMaker.make(cache, Main.class);
        }
        System.out.println(cache.folder());
        return 0;
    }
}
