package dev.tutti.transport.shm;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * A process's open file, as Linux shows it in {@code /proc}. Only processes of the same user may open it there.
 *
 * @param target what the link reads, which tells this file from a later one that is given the same number
 */
record Descriptor(int pid, int number, String target) {
    /** Recognises one of this process's descriptors. */
    interface Search {
        boolean matches(Descriptor candidate) throws IOException;
    }

    /** Finds a descriptor of this process: Java does not tell their numbers. */
    static Descriptor find(Search search) throws IOException {
        int pid = Integer.parseInt(link("/proc/self"));
        String[] numbers = new File("/proc/self/fd").list();
        if (numbers == null) {
            throw new IOException("cannot list /proc/self/fd");
        }
        // The newest are mostly last.
        for (int i = numbers.length - 1; i >= 0; i--) {
            String target;
            try {
                target = link("/proc/self/fd/" + numbers[i]);
            } catch (NoSuchFileException closedMeanwhile) {
                continue;
            }
            Descriptor candidate = new Descriptor(pid, Integer.parseInt(numbers[i]), target);
            if (search.matches(candidate)) {
                return candidate;
            }
        }
        throw new IOException("/proc/self/fd does not show this process's open files");
    }

    static String link(String path) throws IOException {
        return Files.readSymbolicLink(Path.of(path)).toString();
    }

    /**
     * Opens the file to read and write, in a way that interrupts do not close. Its owner may close it and reuse the
     * number at any time, so the link is checked both before and after: nothing is ever written to another file.
     */
    RandomAccessFile open() throws IOException {
        String path = "/proc/" + pid + "/fd/" + number;
        requireTarget(path);
        RandomAccessFile file = new RandomAccessFile(path, "rw");
        try {
            requireTarget(path);
            return file;
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    private void requireTarget(String path) throws IOException {
        try {
            if (link(path).equals(target)) {
                return;
            }
        } catch (NoSuchFileException e) {
            throw new IOException("process " + pid + " has ended or closed its shared memory", e);
        }
        throw new IOException("process " + pid + " has closed its shared memory");
    }
}
