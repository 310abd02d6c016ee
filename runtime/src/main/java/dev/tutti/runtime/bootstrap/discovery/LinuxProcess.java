package dev.tutti.runtime.bootstrap.discovery;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What a folder in {@code /proc} says about a process. All is empty for one that has ended or is hidden from this user,
 * and on other systems.
 */
record LinuxProcess(Path folder) {
    /** The fields of {@code stat}, counted from the one after the command's name. */
    private static final int STATE = 0;

    private static final int PARENT = 1;
    private static final int GROUP = 2;
    private static final int TERMINAL = 4;

    LinuxProcess other(String id) {
        return new LinuxProcess(folder.resolveSibling(id.matches("\\d+") ? id : "0"));
    }

    LinuxProcess parent() {
        return other(stat(PARENT));
    }

    boolean isVisible() {
        return !group().isEmpty();
    }

    /** Returns whether it has ended, and its parent has yet to collect its status. */
    boolean isZombie() {
        return stat(STATE).equals("Z");
    }

    String group() {
        return stat(GROUP);
    }

    boolean hasTerminal() {
        return isVisible() && !stat(TERMINAL).equals("0");
    }

    String commandLine() {
        return read("cmdline");
    }

    /** Returns whether it was started with this value in its environment. */
    boolean startedWith(String variable, String value) {
        return ("\0" + read("environ")).contains("\0" + variable + "=" + value + "\0");
    }

    private String stat(int index) {
        String line = read("stat");
        // The name is in parentheses, and may hold some itself.
        String[] fields = line.substring(line.lastIndexOf(')') + 1).strip().split(" ", -1);
        return index < fields.length ? fields[index] : "";
    }

    private String read(String file) {
        try {
            return Files.readString(folder.resolve(file), ISO_8859_1);
        } catch (IOException _) {
            return "";
        }
    }
}
