package dev.tutti.launcher.rank;

import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_Throwable;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Modifier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes the thread that runs the program, whose stack traces end with the program's own frame, as under plain
 * {@code java}. The JVM leaves out the frames of method handles and of hidden classes, so this class is defined as one:
 *
 * <pre>
 * class MainThread extends Thread {
 *     public void run() {
 *         try {
 *             new App;               // runs its static initialiser, and no constructor
 *             main.invokeExact();
 *         } catch (Throwable thrown) {
 *             onFailure.accept(thrown);
 *         }
 *     }
 * }
 * </pre>
 *
 * An agent would leave the call of {@code main} to the JVM, but would not hear of a static initialiser's exception, nor
 * of any once the program has set its own handler.
 */
final class MainThread {
    private static final ClassDesc THREAD = ClassDesc.of(Thread.class.getName());
    private static final ClassDesc CONSUMER = ClassDesc.of(Consumer.class.getName());

    private MainThread() {}

    /** @param main takes no arguments */
    static Thread unstarted(Class<?> mainClass, MethodHandle main, Consumer<Throwable> onFailure)
            throws ReflectiveOperationException {
        // Elsewhere the handle initialises the class, with a few of the JDK's frames below the initialiser.
        boolean initialises =
                mainClass.getModule() == MainThread.class.getModule() && !Modifier.isAbstract(mainClass.getModifiers());
        Lookup host =
                initialises ? MethodHandles.privateLookupIn(mainClass, MethodHandles.lookup()) : MethodHandles.lookup();
        byte[] bytes = classFile(
                ClassDesc.of(host.lookupClass().getPackageName(), "TuttiMainThread"),
                initialises ? ClassDesc.of(mainClass.getName()) : null);
        var constructor = host.defineHiddenClass(bytes, true).lookupClass().getDeclaredConstructors()[0];
        return (Thread) constructor.newInstance("main", main, onFailure);
    }

    private static byte[] classFile(ClassDesc self, @Nullable ClassDesc initialised) {
        return ClassFile.of()
                .build(
                        self,
                        type -> type.withSuperclass(THREAD)
                                .withField("main", CD_MethodHandle, ClassFile.ACC_PRIVATE)
                                .withField("onFailure", CONSUMER, ClassFile.ACC_PRIVATE)
                                .withMethodBody(
                                        INIT_NAME,
                                        MethodTypeDesc.of(CD_void, CD_String, CD_MethodHandle, CONSUMER),
                                        ClassFile.ACC_PUBLIC,
                                        code -> constructor(code, self))
                                .withMethodBody(
                                        "run", MTD_void, ClassFile.ACC_PUBLIC, code -> run(code, self, initialised)));
    }

    private static void constructor(CodeBuilder code, ClassDesc self) {
        code.aload(0).aload(1).invokespecial(THREAD, INIT_NAME, MethodTypeDesc.of(CD_void, CD_String));
        code.aload(0).aload(2).putfield(self, "main", CD_MethodHandle);
        code.aload(0).aload(3).putfield(self, "onFailure", CONSUMER);
        code.return_();
    }

    private static void run(CodeBuilder code, ClassDesc self, @Nullable ClassDesc initialised) {
        if (initialised != null) {
            code.new_(initialised).pop();
        }
        code.aload(0).getfield(self, "main", CD_MethodHandle).invokevirtual(CD_MethodHandle, "invokeExact", MTD_void);
        code.return_();
        Label handler = code.newBoundLabel();
        code.aload(0).getfield(self, "onFailure", CONSUMER).swap();
        code.invokeinterface(CONSUMER, "accept", MethodTypeDesc.of(CD_void, CD_Object));
        code.return_();
        code.exceptionCatch(code.startLabel(), handler, handler, CD_Throwable);
    }
}
