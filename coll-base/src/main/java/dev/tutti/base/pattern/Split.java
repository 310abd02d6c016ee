package dev.tutti.base.pattern;

import dev.tutti.coll.Region;

/**
 * A region cut into parts of whole units, as evenly as can be; the longer parts come first.
 *
 * @param whole the region
 * @param count the number of parts
 * @param unit the bytes that must stay together: {@link dev.tutti.coll.Shape#unit} in a reduction, else 1
 */
public record Split(Region whole, int count, long unit) {
    /** Refuses a region that is not made of whole units, as no part would hold its last bytes. */
    public Split {
        if (count < 1 || unit < 1 || whole.length() % unit != 0) {
            throw new IllegalArgumentException(
                    whole + " cannot be cut into " + count + " parts of whole units of " + unit + " bytes.");
        }
    }

    /** Returns one part, which may be empty. */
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
