package dev.tutti.runtime.status;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.ConstantDynamicEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.lang.classfile.instruction.ConstantInstruction.LoadConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.constant.ConstantDescs;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides from a method's bytecode that it only sleeps, prints and halts, and so can never come to call Tutti. */
final class HarmlessCode {
    /** Methods that run none of the program's code. {@code System.exit} is not one: it runs shutdown hooks. */
    private static final Set<String> CALLS = Set.of(
            "java/lang/Thread.sleep",
            "java/util/concurrent/TimeUnit.sleep",
            "java/util/concurrent/locks/LockSupport.park",
            "java/util/concurrent/locks/LockSupport.parkNanos",
            "java/util/concurrent/locks/LockSupport.parkUntil",
            "java/time/Duration.ofMillis",
            "java/time/Duration.ofSeconds",
            "java/time/Duration.ofMinutes",
            "java/lang/System.nanoTime",
            "java/lang/System.currentTimeMillis",
            "java/lang/Integer.parseInt",
            "java/lang/Long.parseLong",
            "java/lang/Runtime.getRuntime",
            "java/lang/Runtime.halt",
            "java/lang/IO.print",
            "java/lang/IO.println",
            "java/io/PrintStream.print",
            "java/io/PrintStream.println");

    private HarmlessCode() {}

    /** A frame does not tell overloads apart, so all methods of its name must be harmless. */
    static boolean isHarmless(StackTraceElement frame, @Nullable ClassLoader loader) {
        if (loader == null || !Objects.equals(loader.getName(), frame.getClassLoaderName())) {
            return false;
        }
        String type = frame.getClassName().replace('.', '/');
        try (InputStream in = loader.getResourceAsStream(type + ".class")) {
            if (in == null) {
                return false;
            }
            List<MethodModel> methods = ClassFile.of().parse(in.readAllBytes()).methods().stream()
                    .filter(method -> method.methodName().equalsString(frame.getMethodName()))
                    .toList();
            return !methods.isEmpty()
                    && methods.stream()
                            .allMatch(method -> method.code()
                                    .filter(code -> isHarmless(code, type))
                                    .isPresent());
        } catch (IOException | IllegalArgumentException _) {
            return false;
        }
    }

    private static boolean isHarmless(CodeModel code, String type) {
        boolean stringOnTop = false;
        for (CodeElement element : code) {
            // Naming another class of the program may run its static initialiser.
            boolean harmless = switch (element) {
                case InvokeInstruction call -> isHarmless(call, stringOnTop);
                case InvokeDynamicInstruction call -> joinsPlainValues(call);
                case FieldInstruction field -> {
                    String owner = field.owner().asInternalName();
                    yield owner.startsWith("java/")
                            || (owner.equals(type) && !field.type().equalsString("Ljava/io/PrintStream;"));
                }
                case NewObjectInstruction _ -> false;
                case LoadConstantInstruction load -> !(load.constantEntry() instanceof ConstantDynamicEntry);
                default -> true;
            };
            if (!harmless) {
                return false;
            }
            if (element instanceof Instruction || element instanceof LabelTarget) {
                stringOnTop = element instanceof InvokeDynamicInstruction
                        || (element instanceof LoadConstantInstruction load
                                && load.constantEntry() instanceof StringEntry);
            }
        }
        return true;
    }

    // Printing an object calls its toString, and parsing a CharSequence its charAt.
    private static boolean isHarmless(InvokeInstruction call, boolean stringOnTop) {
        String parameters = call.type().stringValue();
        return CALLS.contains(call.owner().asInternalName() + "." + call.name().stringValue())
                && !parameters.contains("Ljava/lang/CharSequence;")
                && (stringOnTop || !parameters.contains("Ljava/lang/Object;"));
    }

    private static boolean joinsPlainValues(InvokeDynamicInstruction call) {
        return call.bootstrapMethod().owner().descriptorString().equals("Ljava/lang/invoke/StringConcatFactory;")
                && call.typeSymbol().parameterList().stream()
                        .allMatch(type -> type.isPrimitive() || type.equals(ConstantDescs.CD_String));
    }
}
