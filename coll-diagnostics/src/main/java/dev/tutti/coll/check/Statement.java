package dev.tutti.coll.check;

import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Intercommunicator;
import dev.tutti.Op;
import dev.tutti.coll.Form;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/**
 * What one rank says of its call. It travels in {@link #BYTES}: the fields in order, and a 1 in the last byte.
 *
 * @param root the root's seat, or {@link #NONE} from a rank that has none or stands aside
 * @param op a hash of the op, or {@link #NONE} likewise
 * @param claimBytes the length of the claims that follow
 * @param call the call in words
 * @param site where the program made it
 */
record Statement(int kind, int form, int root, int op, int claimBytes, String call, String site) {
    static final int NONE = -1;
    static final int BYTES = 640;

    /** The kind of every call that makes a communicator or a window, since several may pair with each other. */
    private static final int CREATION = -2;

    private static final List<Datatype> COMPLEX = List.of(Datatype.FLOAT_COMPLEX, Datatype.DOUBLE_COMPLEX);

    // A char takes up to three bytes.
    private static final int LONGEST_CALL = 120;
    private static final int LONGEST_SITE = 80;

    static Statement of(Collective call, Form form, Seats seats, List<Claim> claims, int claimBytes) {
        StringJoiner arguments = new StringJoiner(", ", "(", ")");
        // Sizes that may differ between ranks would keep equal calls from sharing a row.
        if (!claims.isEmpty() && claims.getFirst().route().isCommon() && call.inputBlocks() == null) {
            arguments.add(claims.getFirst().amount());
        }
        boolean aside = call instanceof Collective.Rooted rooted && rooted.root() == Communicator.NULL_RANK;
        int op = NONE;
        if (call instanceof Collective.Reduction reduction && !aside) {
            op = hash(reduction);
            arguments.add(describe(reduction.op()));
        }
        int root = NONE;
        if (aside) {
            arguments.add("root NULL_RANK");
        } else if (call instanceof Collective.Rooted rooted) {
            boolean here = rooted.root() == Intercommunicator.ROOT;
            root = here ? seats.own() : seats.ofTarget(rooted.root());
            arguments.add("root " + (here ? "ROOT" : rooted.root()));
        }
        String prefix = switch (form) {
            case BLOCKING -> "";
            case NON_BLOCKING -> "non-blocking ";
            case PERSISTENT -> "persistent ";
        };
        return new Statement(
                call.kind().ordinal(),
                form.ordinal(),
                root,
                op,
                claimBytes,
                Text.cut(prefix + call.kind() + arguments, LONGEST_CALL),
                Text.cut(CallSite.here(), LONGEST_SITE));
    }

    static Statement ofCreation(int claimBytes) {
        return new Statement(
                CREATION,
                NONE,
                NONE,
                NONE,
                claimBytes,
                Text.cut(CallSite.method() + "(...)", LONGEST_CALL),
                Text.cut(CallSite.here(), LONGEST_SITE));
    }

    /** Returns whether a statement has arrived in an array that held zeros. */
    static boolean isComplete(byte[] bytes) {
        return bytes[BYTES - 1] != 0;
    }

    static Statement decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new Statement(
                in.getInt(), in.getInt(), in.getInt(), in.getInt(), in.getInt(), Text.get(in), Text.get(in));
    }

    byte[] encode() {
        ByteBuffer out = ByteBuffer.allocate(BYTES);
        out.putInt(kind).putInt(form).putInt(root).putInt(op).putInt(claimBytes);
        Text.put(out, call);
        Text.put(out, site);
        return out.put(BYTES - 1, (byte) 1).array();
    }

    // The product of complex numbers is not that of their parts, though the primitives are the same.
    private static int hash(Collective.Reduction call) {
        Op op = call.op();
        boolean interRoot = call instanceof Collective.Rooted rooted && rooted.root() == Intercommunicator.ROOT;
        Data operand = interRoot ? call.output() : call.input();
        Datatype element = operand.type().predefined().orElse(Datatype.BYTE);
        boolean complex = op.equals(Op.PROD) && operand.bytes() > 0 && COMPLEX.contains(element);
        return Objects.hash(op.name(), op.isCommutative(), complex) & Integer.MAX_VALUE;
    }

    private static String describe(Op op) {
        return op.isCommutative() && op.name().startsWith("Op.") ? op.name() + ".commutative" : op.name();
    }
}
