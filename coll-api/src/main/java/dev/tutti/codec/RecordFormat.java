package dev.tutti.codec;

import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.io.IOException;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A record's components, one after another. A hidden class moves them, as reflection would box each and is several times
 * slower. For {@code record Task(int id, String name)} it has the code below, in which the capitals are constants:
 *
 * <pre>
 * void write(Object value, ValueWriter out) {
 *     out.writeInt((int) ID.invokeExact(value));
 *     STRINGS.writeOrNull(NAME.invokeExact(value), out);
 * }
 *
 * Object read(ValueReader in) {
 *     return CONSTRUCTOR.invokeExact(in.readInt(), STRINGS.readOrNull(in));
 * }
 * </pre>
 */
final class RecordFormat implements TypeFormat {
    private static final ClassDesc FORMAT = descriptorOf(TypeFormat.class);
    private static final ClassDesc WRITER = descriptorOf(ValueWriter.class);
    private static final ClassDesc READER = descriptorOf(ValueReader.class);
    private static final MethodTypeDesc WRITE = MethodTypeDesc.of(CD_void, CD_Object, WRITER);
    private static final MethodTypeDesc READ = MethodTypeDesc.of(CD_Object, READER);

    /** Set once the components' formats have been made, which may refer to this one. */
    private @Nullable TypeFormat components;

    /** Takes the canonical constructor, and each component's accessor and format. */
    void define(MethodHandle constructor, List<MethodHandle> accessors, List<TypeFormat> formats)
            throws ReflectiveOperationException {
        Generator generator = new Generator(constructor, accessors, formats);
        byte[] code =
                ClassFile.of().build(ClassDesc.of(RecordFormat.class.getName() + "$Components"), generator::build);
        components = (TypeFormat) MethodHandles.lookup()
                .defineHiddenClassWithClassData(code, generator.constants, true)
                .lookupClass()
                .getDeclaredConstructor()
                .newInstance();
    }

    @Override
    public void write(Object value, ValueWriter out) throws IOException {
        out.enterRecord();
        Objects.requireNonNull(components).write(value, out);
        out.leaveRecord();
    }

    @Override
    public Object read(ValueReader in) throws IOException {
        in.enterRecord();
        Object value = Objects.requireNonNull(components).read(in);
        in.leaveRecord();
        return value;
    }

    private static ClassDesc descriptorOf(Class<?> type) {
        return ClassDesc.ofDescriptor(type.descriptorString());
    }

    private static final class Generator {
        final List<Object> constants = new ArrayList<>();

        private final MethodHandle constructor;
        private final List<MethodHandle> accessors;
        private final List<TypeFormat> formats;

        Generator(MethodHandle constructor, List<MethodHandle> accessors, List<TypeFormat> formats) {
            this.constructor = constructor;
            this.accessors = accessors;
            this.formats = formats;
        }

        void build(ClassBuilder type) {
            type.withInterfaceSymbols(FORMAT)
                    .withMethodBody(
                            INIT_NAME,
                            MTD_void,
                            0,
                            code -> code.aload(0)
                                    .invokespecial(CD_Object, INIT_NAME, MTD_void)
                                    .return_())
                    .withMethodBody("write", WRITE, ClassFile.ACC_PUBLIC, this::write)
                    .withMethodBody("read", READ, ClassFile.ACC_PUBLIC, this::read);
        }

        private void write(CodeBuilder code) {
            for (int i = 0; i < accessors.size(); i++) {
                MethodHandle accessor = erased(accessors.get(i));
                Class<?> type = accessor.type().returnType();
                if (type.isPrimitive()) {
                    code.aload(2);
                } else {
                    load(code, formats.get(i), FORMAT);
                }
                load(code, accessor, CD_MethodHandle);
                invoke(code.aload(1), accessor);
                if (type.isPrimitive()) {
                    code.invokevirtual(WRITER, "write" + title(type), MethodTypeDesc.of(CD_void, descriptorOf(type)));
                } else {
                    code.aload(2).invokeinterface(FORMAT, "writeOrNull", WRITE);
                }
            }
            code.return_();
        }

        private void read(CodeBuilder code) {
            MethodHandle create = erased(constructor);
            load(code, create, CD_MethodHandle);
            for (int i = 0; i < formats.size(); i++) {
                Class<?> type = create.type().parameterType(i);
                if (type.isPrimitive()) {
                    code.aload(1).invokevirtual(READER, "read" + title(type), MethodTypeDesc.of(descriptorOf(type)));
                } else {
                    load(code, formats.get(i), FORMAT);
                    code.aload(1).invokeinterface(FORMAT, "readOrNull", READ);
                }
            }
            invoke(code, create);
            code.areturn();
        }

        private void load(CodeBuilder code, Object constant, ClassDesc type) {
            code.ldc(DynamicConstantDesc.ofNamed(
                    ConstantDescs.BSM_CLASS_DATA_AT, ConstantDescs.DEFAULT_NAME, type, constants.size()));
            constants.add(constant);
        }

        private static void invoke(CodeBuilder code, MethodHandle handle) {
            code.invokevirtual(
                    CD_MethodHandle,
                    "invokeExact",
                    MethodTypeDesc.ofDescriptor(handle.type().descriptorString()));
        }

        /** The hidden class cannot name the program's classes, which may be private or of another class loader. */
        private static MethodHandle erased(MethodHandle handle) {
            return handle.asType(handle.type().erase());
        }

        private static String title(Class<?> primitive) {
            return Character.toUpperCase(primitive.getName().charAt(0))
                    + primitive.getName().substring(1);
        }
    }
}
