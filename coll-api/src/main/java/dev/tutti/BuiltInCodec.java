package dev.tutti;

import dev.tutti.datatype.CodecSignature;

/** A codec with a {@link CodecSignature}, by which ranks compare their codecs. An {@link ArrayCodec} has one too. */
abstract class BuiltInCodec<T> implements Codec<T> {
    private final String formula;
    private final int signature;

    /** Takes a formula of {@link CodecSignature}. */
    BuiltInCodec(String formula) {
        this.formula = formula;
        signature = CodecSignature.of(formula);
    }

    /** Returns the signature of any codec. */
    static int signatureOf(Codec<?> codec) {
        if (codec instanceof ArrayCodec<?> arrays) {
            return arrays.element().signature;
        }
        return codec instanceof BuiltInCodec<?> builtIn ? builtIn.signature : CodecSignature.NONE;
    }

    static String formulaOf(Codec<?> codec) {
        if (codec instanceof ArrayCodec<?> arrays) {
            return CodecSignature.array(arrays.element().ordinal());
        }
        return codec instanceof BuiltInCodec<?> builtIn ? builtIn.formula : CodecSignature.OWN;
    }
}
