package dev.tutti.codec;

import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_List;
import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_MethodHandles;
import static java.lang.constant.ConstantDescs.CD_MethodHandles_Lookup;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.DEFAULT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.io.IOException;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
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
 *     out.enterRecord();
 *     out.writeInt((int) ID.invokeExact(value));
 *     STRINGS.writeOrNull(NAME.invokeExact(value), out);
 *     out.leaveRecord();
 * }
 *
 * Object read(ValueReader in) {
 *     in.enterRecord();
 *     Object value = CONSTRUCTOR.invokeExact(in.readInt(), STRINGS.readOrNull(in));
 *     in.leaveRecord();
 *     return value;
 * }
 * </pre>
 */
final class RecordFormat implements TypeFormat {
    private static final ClassDesc OWNER = descriptorOf(RecordFormat.class);
    private static final ClassDesc SELF = OWNER.nested("Components");
    private static final ClassDesc FORMAT = descriptorOf(TypeFormat.class);
    private static final ClassDesc WRITER = descriptorOf(ValueWriter.class);
    private static final ClassDesc READER = descriptorOf(ValueReader.class);
    private static final MethodTypeDesc WRITE = MethodTypeDesc.of(CD_void, CD_Object, WRITER);
    private static final MethodTypeDesc READ = MethodTypeDesc.of(CD_Object, READER);

    /**
     * The hidden class's instance. It is made after the components' formats, which may refer to this one. The class's
     * initialiser sets it, as a call of its constructor by reflection would cost a cold JVM milliseconds.
     */
    @Nullable
    TypeFormat components;

    /** Takes the canonical constructor, and each component's accessor and format. */
    void define(MethodHandle constructor, List<MethodHandle> accessors, List<TypeFormat> formats)
            throws ReflectiveOperationException {
        Generator generator = new Generator(this, constructor, accessors, formats);
        byte[] code = ClassFile.of().build(SELF, generator::build);
        var _ = MethodHandles.lookup().defineHiddenClassWithClassData(code, generator.constants, true);
    }

    /** Returns the hidden class's instance, or this stand-in for it while a record's components lead back to it. */
    TypeFormat resolved() {
        return components != null ? components : this;
    }

    @Override
    public void write(Object value, ValueWriter out) throws IOException {
        Objects.requireNonNull(components).write(value, out);
    }

    @Override
    public Object read(ValueReader in) throws IOException {
        return Objects.requireNonNull(components).read(in);
    }

    private static ClassDesc descriptorOf(Class<?> type) {
        return ClassDesc.ofDescriptor(type.descriptorString());
    }

    private static final class Generator {
        /** HotSpot's {@code FreqInlineSize}. */
        private static final int LONGEST_INLINED = 325;

        final List<Object> constants = new ArrayList<>();

        private final List<ClassDesc> constantTypes = new ArrayList<>();
        private final RecordFormat owner;
        private final MethodHandle constructor;
        private final List<MethodHandle> accessors;
        private final List<TypeFormat> formats;

        Generator(
                RecordFormat owner, MethodHandle constructor, List<MethodHandle> accessors, List<TypeFormat> formats) {
            this.owner = owner;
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
                    .withMethodBody("read", READ, ClassFile.ACC_PUBLIC, this::read)
                    .withMethodBody(CLASS_INIT_NAME, MTD_void, ClassFile.ACC_STATIC, this::initialise);
            for (int i = 0; i < constants.size(); i++) {
                type.withField("c" + i, constantTypes.get(i), ClassFile.ACC_STATIC | ClassFile.ACC_FINAL);
            }
        }

        /** Moves the class data into static fields. Dynamic constants would take longer to link. */
        private void initialise(CodeBuilder code) {
            constants.add(owner);
            constantTypes.add(OWNER);
            code.invokestatic(CD_MethodHandles, "lookup", MethodTypeDesc.of(CD_MethodHandles_Lookup))
                    .ldc(DEFAULT_NAME)
                    .ldc(CD_List)
                    .invokestatic(
                            CD_MethodHandles,
                            "classData",
                            MethodTypeDesc.of(CD_Object, CD_MethodHandles_Lookup, CD_String, CD_Class))
                    .checkcast(CD_List)
                    .astore(0);
            for (int i = 0; i < constants.size(); i++) {
                code.aload(0)
                        .loadConstant(i)
                        .invokeinterface(CD_List, "get", MethodTypeDesc.of(CD_Object, CD_int))
                        .checkcast(constantTypes.get(i))
                        .putstatic(SELF, "c" + i, constantTypes.get(i));
            }
            code.getstatic(SELF, "c" + (constants.size() - 1), OWNER)
                    .new_(SELF)
                    .dup()
                    .invokespecial(SELF, INIT_NAME, MTD_void)
                    .putfield(OWNER, "components", FORMAT)
                    .return_();
        }

        private void write(CodeBuilder code) {
            code.aload(2).invokevirtual(WRITER, "enterRecord", MTD_void);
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
            pad(code.aload(2).invokevirtual(WRITER, "leaveRecord", MTD_void).return_());
        }

        private void read(CodeBuilder code) {
            MethodHandle create = erased(constructor);
            code.aload(1).invokevirtual(READER, "enterRecord", MTD_void);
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
            pad(code.aload(1).invokevirtual(READER, "leaveRecord", MTD_void).areturn());
        }

        /** Does what {@link dev.tutti.jit.NotInlined} does, so that the method is not compiled again in each caller. */
        private static void pad(CodeBuilder code) {
            for (int i = 0; i < LONGEST_INLINED; i++) {
                code.nop();
            }
            code.athrow();
        }

        private void load(CodeBuilder code, Object constant, ClassDesc type) {
            code.getstatic(SELF, "c" + constants.size(), type);
            constants.add(constant);
            constantTypes.add(type);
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
