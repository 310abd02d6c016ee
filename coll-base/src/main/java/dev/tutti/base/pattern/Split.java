package dev.tutti.base.pattern;

import dev.tutti.coll.Region;

/** A region cut into parts of whole units, as evenly as can be; the longer parts come first. */
public record Split(Region whole, int count, long unit) {
    public Region part(int index) {
        return parts(index, index + 1);
    }

    /** Returns the parts from one up to, but without, another. */
    public Region parts(int from, int to) {
        return whole.slice(offset(from), offset(to) - offset(from));
    }

    /** Returns the distance of a part from the region's start. */
    public long offset(int index) {
        long units = whole.length() / unit;
        return (index * (units / count) + Math.min(index, units % count)) * unit;
    }
}
