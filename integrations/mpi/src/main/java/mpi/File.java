package mpi;

import static dev.tutti.SharedFile.Pointer.INDIVIDUAL;
import static dev.tutti.SharedFile.Pointer.SHARED;
import static dev.tutti.SharedFile.at;
import static mpi.OpenFile.Access.READ;
import static mpi.OpenFile.Access.READ_ALL;
import static mpi.OpenFile.Access.WRITE;
import static mpi.OpenFile.Access.WRITE_ALL;

import dev.tutti.TuttiException;
import java.nio.Buffer;

/**
 * A file that a communicator's ranks have opened together. Offsets count the etypes of this rank's view. Its errors are
 * thrown unless another handler is set.
 *
 * <p>Calls with {@code At} take an offset, those with {@code Shared} or {@code Ordered} use the pointer that all ranks
 * share, and the others this rank's own. Those with {@code All} or {@code Ordered} are collective.
 */
public final class File {
    private final OpenFile file;

    /** Opens a file, collectively. The mode is made of the constants such as {@link MPI#MODE_RDONLY}. */
    public File(Comm comm, String filename, int amode) throws MPIException {
        this(comm, filename, amode, MPI.INFO_NULL);
    }

    /** Opens a file, collectively, with hints. */
    public File(Comm comm, String filename, int amode, Info info) throws MPIException {
        try {
            file = new OpenFile(comm, filename, amode);
        } catch (TuttiException e) {
            throw Errors.translate(e);
        }
        file.addHints(info);
    }

    /** Deletes a file. */
    public static void delete(String filename) throws MPIException {
        try {
            OpenFile.delete(filename);
        } catch (TuttiException e) {
            throw Errors.translate(e);
        }
    }

    /** Deletes a file, whatever the hints. */
    public static void delete(String filename, Info info) throws MPIException {
        delete(filename);
    }

    /** Closes it, collectively. */
    public void close() throws MPIException {
        file.attempt(file::close);
    }

    /** Returns the mode that it was opened with. */
    public int getAMode() throws MPIException {
        file.attempt(file::checkOpen);
        return file.mode;
    }

    /** Returns the ranks that have opened it. */
    public Group getGroup() throws MPIException {
        file.attempt(file::checkOpen);
        return new Group(file.group);
    }

    /** Adds hints. */
    public void setInfo(Info info) throws MPIException {
        file.setInfo(info);
    }

    /** Returns a copy of its hints. */
    public Info getInfo() throws MPIException {
        return file.getInfo();
    }

    /** Says what its errors lead to. */
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        file.setErrhandler(errhandler);
    }

    /** Returns its error handler. */
    public Errhandler getErrhandler() throws MPIException {
        return file.getErrhandler();
    }

    /** Ends the job with that code, unless the error handler is {@link MPI#ERRORS_RETURN}. */
    public void callErrhandler(int errorCode) throws MPIException {
        file.callErrhandler(errorCode);
    }

    /** Returns its length in bytes. */
    public long getSize() throws MPIException {
        return file.compute(() -> file.open().size());
    }

    /** Cuts or extends it, collectively. */
    public void setSize(long size) throws MPIException {
        file.attempt(() -> file.open().setSize(size));
    }

    /** Makes sure, collectively, that the disk has room for so many of its bytes. */
    public void preallocate(long size) throws MPIException {
        file.attempt(() -> file.open().preallocate(size));
    }

    /** Forces all ranks' writes to the disk, collectively. */
    public void sync() throws MPIException {
        file.attempt(() -> file.open().sync());
    }

    /** Switches atomic mode, collectively. */
    public void setAtomicity(boolean atomicity) throws MPIException {
        file.attempt(() -> file.open().setAtomic(atomicity));
    }

    /** Returns whether it is in atomic mode. */
    public boolean getAtomicity() throws MPIException {
        return file.compute(() -> file.open().isAtomic());
    }

    /** Sets this rank's view, collectively. The representation is "native", "internal" or "external32". */
    public void setView(long disp, Datatype etype, Datatype filetype, String datarep) throws MPIException {
        file.attempt(() -> file.setView(disp, etype, filetype, datarep));
    }

    /** Sets this rank's view, collectively, and adds hints. */
    public void setView(long disp, Datatype etype, Datatype filetype, String datarep, Info info) throws MPIException {
        setView(disp, etype, filetype, datarep);
        file.addHints(info);
    }

    /** Returns this rank's view, with copies of its derived datatypes. */
    public FileView getView() {
        return file.view();
    }

    /** Returns a datatype's extent in the file, in its base elements. */
    public int getTypeExtent(Datatype type) throws MPIException {
        file.attempt(file::checkOpen);
        file.attempt(() -> Datatype.layout(type));
        return type.getExtent();
    }

    /** Returns which byte of the file an offset stands for. */
    public long getByteOffset(long offset) throws MPIException {
        return file.compute(() -> file.byteOffset(offset));
    }

    /** Returns this rank's pointer. */
    public long getPosition() throws MPIException {
        return file.compute(() -> file.position(INDIVIDUAL));
    }

    /** Returns the shared pointer. */
    public long getPositionShared() throws MPIException {
        return file.compute(() -> file.position(SHARED));
    }

    /** Moves this rank's pointer. */
    public void seek(long offset, int whence) throws MPIException {
        file.attempt(() -> file.seek(INDIVIDUAL, offset, whence));
    }

    /** Moves the shared pointer, collectively. */
    public void seekShared(long offset, int whence) throws MPIException {
        file.attempt(() -> file.seek(SHARED, offset, whence));
    }

    /** Reads at this rank's pointer. */
    public Status read(Object buf, int count, Datatype type) throws MPIException {
        return file.run(READ, INDIVIDUAL, buf, count, type);
    }

    /** Starts a {@link #read}. */
    public Request iRead(Buffer buf, int count, Datatype type) throws MPIException {
        return file.start(READ, INDIVIDUAL, buf, count, type);
    }

    /** Reads at an offset. */
    public Status readAt(long offset, Object buf, int count, Datatype type) throws MPIException {
        return file.run(READ, at(offset), buf, count, type);
    }

    /** Starts a {@link #readAt}. */
    public Request iReadAt(long offset, Buffer buf, int count, Datatype type) throws MPIException {
        return file.start(READ, at(offset), buf, count, type);
    }

    /** Reads at the shared pointer. */
    public Status readShared(Object buf, int count, Datatype type) throws MPIException {
        return file.run(READ, SHARED, buf, count, type);
    }

    /** Starts a {@link #readShared}. */
    public Request iReadShared(Buffer buf, int count, Datatype type) throws MPIException {
        return file.start(READ, SHARED, buf, count, type);
    }

    /** Reads at this rank's pointer, collectively. */
    public Status readAll(Object buf, int count, Datatype type) throws MPIException {
        return file.run(READ_ALL, INDIVIDUAL, buf, count, type);
    }

    /** Starts a {@link #readAll}. */
    public Request iReadAll(Buffer buf, int count, Datatype type) throws MPIException {
        return file.start(READ_ALL, INDIVIDUAL, buf, count, type);
    }

    /** Begins a split {@link #readAll}. */
    public void readAllBegin(Object buf, int count, Datatype type) throws MPIException {
        file.begin(READ_ALL, INDIVIDUAL, buf, count, type);
    }

    /** Ends a split {@link #readAll}. */
    public Status readAllEnd(Object buf) throws MPIException {
        return file.end();
    }

    /** Reads at an offset, collectively. */
    public Status readAtAll(long offset, Object buf, int count, Datatype type) throws MPIException {
        return file.run(READ_ALL, at(offset), buf, count, type);
    }

    /** Starts a {@link #readAtAll}. */
    public Request iReadAtAll(long offset, Buffer buf, int count, Datatype type) throws MPIException {
        return file.start(READ_ALL, at(offset), buf, count, type);
    }

    /** Begins a split {@link #readAtAll}. */
    public void readAtAllBegin(long offset, Object buf, int count, Datatype type) throws MPIException {
        file.begin(READ_ALL, at(offset), buf, count, type);
    }

    /** Ends a split {@link #readAtAll}. */
    public Status readAtAllEnd(Object buf) throws MPIException {
        return file.end();
    }

    /** Reads at the shared pointer, collectively and in rank order. */
    public Status readOrdered(Object buf, int count, Datatype type) throws MPIException {
        return file.run(READ_ALL, SHARED, buf, count, type);
    }

    /** Begins a split {@link #readOrdered}. */
    public void readOrderedBegin(Object buf, int count, Datatype type) throws MPIException {
        file.begin(READ_ALL, SHARED, buf, count, type);
    }

    /** Ends a split {@link #readOrdered}. */
    public Status readOrderedEnd(Object buf) throws MPIException {
        return file.end();
    }

    /** Writes at this rank's pointer. */
    public Status write(Object buf, int count, Datatype type) throws MPIException {
        return file.run(WRITE, INDIVIDUAL, buf, count, type);
    }

    /** Starts a {@link #write}. */
    public Request iWrite(Buffer buf, int count, Datatype type) throws MPIException {
        return file.start(WRITE, INDIVIDUAL, buf, count, type);
    }

    /** Writes at an offset. */
    public Status writeAt(long offset, Object buf, int count, Datatype type) throws MPIException {
        return file.run(WRITE, at(offset), buf, count, type);
    }

    /** Starts a {@link #writeAt}. */
    public Request iWriteAt(long offset, Buffer buf, int count, Datatype type) throws MPIException {
        return file.start(WRITE, at(offset), buf, count, type);
    }

    /** Writes at the shared pointer. */
    public Status writeShared(Object buf, int count, Datatype type) throws MPIException {
        return file.run(WRITE, SHARED, buf, count, type);
    }

    /** Starts a {@link #writeShared}. */
    public Request iWriteShared(Buffer buf, int count, Datatype type) throws MPIException {
        return file.start(WRITE, SHARED, buf, count, type);
    }

    /** Writes at this rank's pointer, collectively. */
    public Status writeAll(Object buf, int count, Datatype type) throws MPIException {
        return file.run(WRITE_ALL, INDIVIDUAL, buf, count, type);
    }

    /** Starts a {@link #writeAll}. */
    public Request iWriteAll(Buffer buf, int count, Datatype type) throws MPIException {
        return file.start(WRITE_ALL, INDIVIDUAL, buf, count, type);
    }

    /** Begins a split {@link #writeAll}. */
    public void writeAllBegin(Object buf, int count, Datatype type) throws MPIException {
        file.begin(WRITE_ALL, INDIVIDUAL, buf, count, type);
    }

    /** Ends a split {@link #writeAll}. */
    public Status writeAllEnd(Object buf) throws MPIException {
        return file.end();
    }

    /** Writes at an offset, collectively. */
    public Status writeAtAll(long offset, Object buf, int count, Datatype type) throws MPIException {
        return file.run(WRITE_ALL, at(offset), buf, count, type);
    }

    /** Starts a {@link #writeAtAll}. */
    public Request iWriteAtAll(long offset, Buffer buf, int count, Datatype type) throws MPIException {
        return file.start(WRITE_ALL, at(offset), buf, count, type);
    }

    /** Begins a split {@link #writeAtAll}. */
    public void writeAtAllBegin(long offset, Object buf, int count, Datatype type) throws MPIException {
        file.begin(WRITE_ALL, at(offset), buf, count, type);
    }

    /** Ends a split {@link #writeAtAll}. */
    public Status writeAtAllEnd(Object buf) throws MPIException {
        return file.end();
    }

    /** Writes at the shared pointer, collectively and in rank order. */
    public Status writeOrdered(Object buf, int count, Datatype type) throws MPIException {
        return file.run(WRITE_ALL, SHARED, buf, count, type);
    }

    /** Begins a split {@link #writeOrdered}. */
    public void writeOrderedBegin(Object buf, int count, Datatype type) throws MPIException {
        file.begin(WRITE_ALL, SHARED, buf, count, type);
    }

    /** Ends a split {@link #writeOrdered}. */
    public Status writeOrderedEnd(Object buf) throws MPIException {
        return file.end();
    }
}
