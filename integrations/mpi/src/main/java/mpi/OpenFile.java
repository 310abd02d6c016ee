package mpi;

import dev.tutti.Data;
import dev.tutti.SharedFile;
import dev.tutti.SharedFile.Offset;
import dev.tutti.SharedFile.Pointer;
import dev.tutti.SharedFile.Position;
import dev.tutti.SharedFile.Whence;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is behind a {@link File}, which cannot be a {@link Handle} itself as it has no name and no attributes.
 *
 * <p>Open MPI reads and writes parts of etypes, and Tutti's views do not. So the view underneath has bytes as its etype,
 * and offsets are converted here.
 */
final class OpenFile extends Handle {
    enum Access {
        READ,
        READ_ALL,
        WRITE,
        WRITE_ALL;

        boolean writes() {
            return this == WRITE || this == WRITE_ALL;
        }
    }

    final int mode;
    final dev.tutti.Group group;
    private final SharedFile shared;
    private volatile FileView view = new FileView(0, MPI.BYTE, MPI.BYTE, "native");
    private volatile long etypeBytes = 1;
    private volatile boolean swapsBytes;
    private volatile boolean closed;

    /** The split collective that has begun and not ended. */
    private @Nullable Request split;

    OpenFile(@Nullable Comm comm, @Nullable String filename, int mode) {
        super(File.class);
        if (comm == null || comm instanceof Intercomm) {
            throw new ErrorClassException(MPI.ERR_COMM, "A file needs an intracommunicator.");
        }
        this.mode = mode;
        handler = MPI.ERRORS_RETURN;
        group = comm.open().group();
        shared = comm.open().openFile(pathOf(filename), optionsOf(mode));
        if ((mode & MPI.MODE_APPEND) != 0) {
            // Not the option APPEND, which implies writing.
            shared.seek(Pointer.INDIVIDUAL, 0, Whence.END);
            shared.seek(Pointer.SHARED, 0, Whence.END);
        }
    }

    static void delete(@Nullable String filename) {
        Path path = pathOf(filename);
        if (Files.isDirectory(path)) {
            throw new ErrorClassException(MPI.ERR_BAD_FILE, "Cannot delete " + path + ": it is a folder.");
        }
        try {
            Files.delete(path);
        } catch (NoSuchFileException e) {
            throw new ErrorClassException(MPI.ERR_NO_SUCH_FILE, "Cannot delete " + path + ": no such file.", e);
        } catch (AccessDeniedException e) {
            throw new ErrorClassException(MPI.ERR_ACCESS, "Cannot delete " + path + ": permission denied.", e);
        } catch (IOException e) {
            throw new ErrorClassException(MPI.ERR_IO, "Cannot delete " + e.getMessage() + ".", e);
        }
    }

    SharedFile open() {
        checkOpen();
        return shared;
    }

    void close() {
        checkOpen();
        try {
            shared.close();
        } finally {
            closed = true;
        }
    }

    void setView(long displacement, Datatype etype, Datatype filetype, @Nullable String representation) {
        checkOpen();
        String name = String.valueOf(representation).toLowerCase(Locale.ROOT);
        if (!Set.of("native", "internal", "external32").contains(name)) {
            throw new ErrorClassException(
                    MPI.ERR_UNSUPPORTED_DATAREP,
                    "The representation \"" + representation + "\" is not native, internal or external32.");
        }
        dev.tutti.Datatype unit = Datatype.committed(etype);
        dev.tutti.Datatype pattern = Datatype.committed(filetype);
        long start = displacement;
        if (displacement == MPI.DISPLACEMENT_CURRENT) {
            // This waits until all ranks' earlier calls have moved the pointer.
            shared.seek(Pointer.SHARED, 0, Whence.CURRENT);
            start = shared.byteOffset(shared.position(Pointer.SHARED));
        }
        // The first view is set for its checks of the etype.
        shared.setView(start, unit, pattern);
        if (unit.size() > 1) {
            shared.setView(start, dev.tutti.Datatype.BYTE, pattern);
        }
        etypeBytes = unit.size();
        view = new FileView(start, etype.retained(), filetype.retained(), name);
        swapsBytes = name.equals("external32") && ByteOrder.nativeOrder() != ByteOrder.BIG_ENDIAN;
    }

    FileView view() {
        FileView own = view;
        return new FileView(
                own.getDisp(), own.getEType().retained(), own.getFileType().retained(), own.getDataRep());
    }

    void seek(Pointer pointer, long offset, int whence) {
        Whence origin = Map.of(MPI.SEEK_SET, Whence.START, MPI.SEEK_CUR, Whence.CURRENT, MPI.SEEK_END, Whence.END)
                .get(whence);
        if (origin == null) {
            throw new ErrorClassException(MPI.ERR_ARG, whence + " is not SEEK_SET, SEEK_CUR or SEEK_END.");
        }
        if (origin != Whence.END || etypeBytes == 1) {
            open().seek(pointer, inBytes(offset), origin);
            return;
        }
        // A file that ends inside an etype counts as holding all of it.
        open().seek(pointer, inBytes(offset) + etypeBytes - 1, origin);
        shared.seek(pointer, -(shared.position(pointer) % etypeBytes), Whence.CURRENT);
    }

    long position(Pointer pointer) {
        return open().position(pointer) / etypeBytes;
    }

    long byteOffset(long offset) {
        return open().byteOffset(inBytes(offset));
    }

    Status run(Access access, Position position, @Nullable Object buffer, int count, Datatype type)
            throws MPIException {
        return compute(() -> {
            checkOpen();
            Data data = BufferViews.view(buffer, count, type);
            External32 converted = swapsBytes ? new External32(data, type, access.writes()) : null;
            dev.tutti.Status status = run(access, inBytes(position), converted == null ? data : converted.packed);
            if (converted != null) {
                converted.deliver(status.bytes());
            }
            return new Status(status);
        });
    }

    Request start(Access access, Position position, @Nullable Object buffer, int count, Datatype type)
            throws MPIException {
        return compute(() -> {
            checkOpen();
            Data data = BufferViews.view(buffer, count, type);
            if (!swapsBytes) {
                return new Request(this, start(access, inBytes(position), data));
            }
            External32 converted = new External32(data, type, access.writes());
            return new Request(this, start(access, inBytes(position), converted.packed)) {
                @Override
                Status statusOf(dev.tutti.Status ended, boolean cancelled) {
                    converted.deliver(ended.bytes());
                    return super.statusOf(ended, cancelled);
                }
            };
        });
    }

    void begin(Access access, Position position, @Nullable Object buffer, int count, Datatype type)
            throws MPIException {
        if (split != null) {
            throw raise(new ErrorClassException(MPI.ERR_REQUEST, "The last split collective has not been ended."));
        }
        split = start(access, position, buffer, count, type);
    }

    Status end() throws MPIException {
        Request begun = split;
        if (begun == null) {
            throw raise(new ErrorClassException(MPI.ERR_REQUEST, "No split collective has been begun."));
        }
        split = null;
        return begun.waitStatus();
    }

    @Override
    void checkOpen() {
        var _ = ProcessState.current();
        if (closed) {
            throw new ErrorClassException(MPI.ERR_FILE, "The file is closed.");
        }
    }

    /** Even a closed file keeps its own handler: MPI gives files none of the communicators'. */
    @Override
    boolean isFreed() {
        return false;
    }

    @Override
    @Nullable
    Object predefinedAttribute(int keyval) {
        return null;
    }

    /** A negative offset is passed on as it is, to be named in the error. */
    private Position inBytes(Position position) {
        return position instanceof Offset offset && offset.etypes() > 0
                ? SharedFile.at(inBytes(offset.etypes()))
                : position;
    }

    private long inBytes(long etypes) {
        long most = Long.MAX_VALUE / etypeBytes - 1;
        if (etypes < -most || etypes > most) {
            throw new ErrorClassException(MPI.ERR_ARG, "The offset " + etypes + " lies beyond any file.");
        }
        return etypes * etypeBytes;
    }

    private dev.tutti.Status run(Access access, Position position, Data data) {
        if (!access.writes()) {
            return access == Access.READ ? shared.read(position, data) : shared.readAll(position, data);
        }
        if (access == Access.WRITE) {
            shared.write(position, data);
        } else {
            shared.writeAll(position, data);
        }
        return new dev.tutti.Status(MPI.PROC_NULL, MPI.ANY_TAG, data.bytes());
    }

    private dev.tutti.Request start(Access access, Position position, Data data) {
        return switch (access) {
            case READ -> shared.iread(position, data);
            case READ_ALL -> shared.ireadAll(position, data);
            case WRITE -> shared.iwrite(position, data);
            case WRITE_ALL -> shared.iwriteAll(position, data);
        };
    }

    private static Path pathOf(@Nullable String filename) {
        try {
            return Path.of(MpiArguments.notNull(filename, MPI.ERR_BAD_FILE, "The file's name"));
        } catch (InvalidPathException e) {
            throw new ErrorClassException(MPI.ERR_BAD_FILE, String.valueOf(e.getMessage()), e);
        }
    }

    private static StandardOpenOption[] optionsOf(int mode) {
        int access = mode & (MPI.MODE_RDONLY | MPI.MODE_WRONLY | MPI.MODE_RDWR);
        if (Integer.bitCount(access) != 1
                || (access == MPI.MODE_RDONLY && (mode & (MPI.MODE_CREATE | MPI.MODE_EXCL)) != 0)
                || (access == MPI.MODE_RDWR && (mode & MPI.MODE_SEQUENTIAL) != 0)) {
            throw new ErrorClassException(
                    MPI.ERR_AMODE,
                    "The mode needs one of MODE_RDONLY, MODE_WRONLY and MODE_RDWR. The first does not go with"
                            + " MODE_CREATE or MODE_EXCL, nor the last with MODE_SEQUENTIAL.");
        }
        Set<StandardOpenOption> options = EnumSet.noneOf(StandardOpenOption.class);
        if (access != MPI.MODE_WRONLY) {
            options.add(StandardOpenOption.READ);
        }
        if (access != MPI.MODE_RDONLY) {
            options.add(StandardOpenOption.WRITE);
        }
        if ((mode & MPI.MODE_CREATE) != 0) {
            options.add((mode & MPI.MODE_EXCL) != 0 ? StandardOpenOption.CREATE_NEW : StandardOpenOption.CREATE);
        }
        if ((mode & MPI.MODE_DELETE_ON_CLOSE) != 0) {
            options.add(StandardOpenOption.DELETE_ON_CLOSE);
        }
        return options.toArray(new StandardOpenOption[0]);
    }
}
