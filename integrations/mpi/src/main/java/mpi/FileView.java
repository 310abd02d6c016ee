package mpi;

/** A rank's view of a {@link File}. */
public final class FileView {
    private final long disp;
    private final Datatype etype;
    private final Datatype filetype;
    private final String datarep;

    /** Makes one. */
    public FileView(long disp, Datatype etype, Datatype filetype, String datarep) {
        this.disp = disp;
        this.etype = etype;
        this.filetype = filetype;
        this.datarep = datarep;
    }

    /** Returns where it starts, in bytes. */
    public long getDisp() {
        return disp;
    }

    /** Returns the unit of access. */
    public Datatype getEType() {
        return etype;
    }

    /** Returns the pattern that tiles the file. */
    public Datatype getFileType() {
        return filetype;
    }

    /** Returns the name of the representation. */
    public String getDataRep() {
        return datarep;
    }
}
