package dev.tutti.launcher.command;

import dev.tutti.launcher.program.ClassPath;
import dev.tutti.launcher.program.Distribution;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "classpath", description = "Print Tutti's class path, for javac or for starting ranks another way.")
final class ClasspathCommand implements Runnable {
    @Option(names = "--no-logging", description = "Leave out slf4j-simple, if you bring your own binding.")
    private boolean noLogging;

    @Override
    public void run() {
        System.out.println(noLogging ? Distribution.library() : Distribution.forRanks(ClassPath.of()));
    }
}
