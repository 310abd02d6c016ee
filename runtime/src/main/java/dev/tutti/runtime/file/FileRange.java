package dev.tutti.runtime.file;

import dev.tutti.datatype.Stripe;

/**
 * What one call reads or writes: {@code length} packed bytes of a view, from the packed offset {@code start}. The methods
 * count packed bytes from there, as the call's data does.
 */
record FileRange(FileView view, long start, long length) {
    /** Returns the longest stripe of the file that holds the bytes from {@code from}, and none from {@code to} on. */
    Stripe stripe(long from, long to) {
        return view.stripe(start + from, start + to);
    }

    long address(long packed) {
        return stripe(packed, packed + 1).displacement();
    }

    /** Returns the address after the last byte of a range that is not empty. */
    long endAddress() {
        return address(length - 1) + 1;
    }

    boolean ascends() {
        return length == 0 || view.ascends(start, start + length);
    }

    boolean overlapsItself() {
        return length > 0 && view.overlapsItself(start, start + length);
    }

    boolean hasGaps() {
        return length > 0 && stripe(0, length).length() < length;
    }

    /** Returns how many bytes of an ascending range lie below an address. */
    long bytesBelow(long address) {
        if (length == 0 || address >= endAddress()) {
            return length;
        }
        long low = 0;
        long high = address <= address(0) ? 0 : length;
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (address(middle) < address) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Returns the part of an ascending range that a file of that size has. */
    FileRange within(long fileSize) {
        return new FileRange(view, start, bytesBelow(fileSize));
    }
}
