package dev.tutti.launcher.rank;

import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_MethodHandles;
import static java.lang.constant.ConstantDescs.CD_MethodHandles_Lookup;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_Throwable;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.DEFAULT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Modifier;
import java.util.function.Consumer;

/**
 * Runs the program on a thread whose stack traces end with the program's own frame, as under plain {@code java}. The JVM
 * leaves out the frames of hidden classes, so this is defined as one, in the program's package:
 *
 * <pre>
 * class TuttiMainThread extends Thread {
 *     static { new TuttiMainThread().start(); }
 *
 *     public void run() {
 *         try {
 *             App.main(arguments);
 *         } catch (Throwable thrown) {
 *             onFailure.accept(thrown);
 *         }
 *     }
 * }
 * </pre>
 *
 * Reflection and method handles would each add milliseconds to a rank's start, so a handle makes the call only where that
 * class may not, as into a module. An agent could leave the call to the JVM, but would not hear of a static initialiser's
 * exception, nor of any once the program has set its own handler.
 */
final class MainThread {
    private static final ClassDesc THREAD = describe(Thread.class);
    private static final ClassDesc CONSUMER = describe(Consumer.class);
    private static final ClassDesc WORDS = CD_String.arrayType();

    /** The places in the hidden class's data. */
    private static final int ARGUMENTS_OR_HANDLE = 0;

    private static final int ON_FAILURE = 1;

    private MainThread() {}

    static void start(MainMethod main, String[] arguments, Consumer<Throwable> onFailure)
            throws ReflectiveOperationException {
        Class<?> type = main.type();
        boolean direct = main.isAccessible();
        if (main.constructor() == null && main.method().getDeclaringClass() != type) {
            // A call of an inherited static method would leave the main class uninitialised.
            Class.forName(type.getName(), true, type.getClassLoader());
        }
        Lookup host = direct ? MethodHandles.privateLookupIn(type, MethodHandles.lookup()) : MethodHandles.lookup();
        ClassDesc self = ClassDesc.of(host.lookupClass().getPackageName(), "TuttiMainThread");
        byte[] bytes = ClassFile.of().build(self, thread -> build(thread, self, main));
        Object[] data = {direct ? arguments : main.handle(arguments), onFailure};
        host.defineHiddenClassWithClassData(bytes, data, true);
    }

    private static void build(ClassBuilder thread, ClassDesc self, MainMethod main) {
        thread.withSuperclass(THREAD);
        thread.withMethodBody(CLASS_INIT_NAME, MTD_void, ACC_STATIC, code -> {
            code.new_(self).dup().invokespecial(self, INIT_NAME, MTD_void);
            code.invokevirtual(THREAD, "start", MTD_void).return_();
        });
        thread.withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC, code -> {
            code.aload(0).ldc("main").invokespecial(THREAD, INIT_NAME, MethodTypeDesc.of(CD_void, CD_String));
            code.return_();
        });
        thread.withMethodBody("run", MTD_void, ACC_PUBLIC, code -> {
            // Before main runs, as it may fill the heap.
            loadData(code, ON_FAILURE, CONSUMER).astore(1);
            Label start = code.newBoundLabel();
            call(code, main);
            code.return_();
            Label handler = code.newBoundLabel();
            code.aload(1).swap().invokeinterface(CONSUMER, "accept", MethodTypeDesc.of(CD_void, CD_Object));
            code.return_().exceptionCatch(start, handler, handler, CD_Throwable);
        });
    }

    private static void call(CodeBuilder code, MainMethod main) {
        if (!main.isAccessible()) {
            loadData(code, ARGUMENTS_OR_HANDLE, CD_MethodHandle)
                    .invokevirtual(CD_MethodHandle, "invokeExact", MTD_void);
            return;
        }
        ClassDesc type = describe(main.type());
        if (main.constructor() != null) {
            code.new_(type).dup().invokespecial(type, INIT_NAME, MTD_void);
        }
        MethodTypeDesc signature = MTD_void;
        if (main.method().getParameterCount() == 1) {
            loadData(code, ARGUMENTS_OR_HANDLE, WORDS);
            signature = MethodTypeDesc.of(CD_void, WORDS);
        }
        if (Modifier.isStatic(main.method().getModifiers())) {
            code.invokestatic(type, "main", signature, main.type().isInterface());
        } else {
            code.invokevirtual(type, "main", signature);
        }
    }

    /** Pushes {@code (type) MethodHandles.classData(MethodHandles.lookup(), "_", Object[].class)[index]}. */
    private static CodeBuilder loadData(CodeBuilder code, int index, ClassDesc type) {
        return code.invokestatic(CD_MethodHandles, "lookup", MethodTypeDesc.of(CD_MethodHandles_Lookup))
                .ldc(DEFAULT_NAME)
                .ldc(CD_Object.arrayType())
                .invokestatic(
                        CD_MethodHandles,
                        "classData",
                        MethodTypeDesc.of(CD_Object, CD_MethodHandles_Lookup, CD_String, CD_Class))
                .checkcast(CD_Object.arrayType())
                .loadConstant(index)
                .aaload()
                .checkcast(type);
    }

    private static ClassDesc describe(Class<?> type) {
        return ClassDesc.of(type.getName());
    }
}
