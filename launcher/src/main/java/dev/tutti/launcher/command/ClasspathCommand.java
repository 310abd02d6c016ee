package dev.tutti.launcher.command;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.program.ClassPath;
import dev.tutti.launcher.program.Distribution;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "classpath", description = "Print Tutti's class path, for javac or for starting ranks another way.")
final class ClasspathCommand implements Runnable {
    @Option(names = "--no-logging", description = "Leave out slf4j-simple, if you bring your own binding.")
    private boolean noLogging;

    @Mixin
    private DialectOption api = new DialectOption();

    @Override
    public void run() {
        ClassPath dialect = api.dialect().classPath();
        if (Distribution.command().toString().contains(":")) {
            throw new UsageException(
                    "a class path cannot hold the colon in " + Distribution.command() + ". Move the installation.");
        }
        System.out.println(noLogging ? dialect.then(Distribution.library()) : Distribution.forRanks(dialect));
    }
}
