import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.attribute.StackMapFrameInfo;
import java.lang.classfile.attribute.StackMapFrameInfo.ObjectVerificationTypeInfo;
import java.lang.classfile.attribute.StackMapTableAttribute;
import java.lang.constant.ConstantDescs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Makes the methods marked {@code @NotInlined} too long to inline: {@code java PadMethods.java CLASSES...}. */
final class PadMethods {
    /** HotSpot's {@code FreqInlineSize}: the longest bytecode that it inlines. */
    private static final int LONGEST_INLINED = 325;

    private static final String ANNOTATION = "Ldev/tutti/jit/NotInlined;";

    /** The methods keep javac's frames. Computing new ones would need the classes of all dependencies. */
    private static final ClassFile CLASS_FILE = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS);

    private PadMethods() {}

    public static void main(String[] folders) throws IOException {
        for (String folder : folders) {
            try (Stream<Path> files = Files.walk(Path.of(folder))) {
                for (Path file :
                        files.filter(path -> path.toString().endsWith(".class")).toList()) {
                    padClass(file);
                }
            }
        }
    }

    private static void padClass(Path file) throws IOException {
        ClassModel model = CLASS_FILE.parse(file);
        // An untouched file lets Maven skip the modules that depend on it.
        if (model.methods().stream().anyMatch(PadMethods::needsPadding)) {
            Files.write(
                    file,
                    CLASS_FILE.transformClass(
                            model, ClassTransform.transformingMethods(PadMethods::needsPadding, (method, part) -> {
                                if (part instanceof CodeAttribute code) {
                                    method.withCode(builder -> pad(code, builder));
                                } else {
                                    method.with(part);
                                }
                            })));
        }
    }

    private static boolean needsPadding(MethodModel method) {
        return method.findAttribute(Attributes.runtimeInvisibleAnnotations()).stream()
                        .flatMap(attribute -> attribute.annotations().stream())
                        .anyMatch(annotation -> annotation.className().equalsString(ANNOTATION))
                && method.findAttribute(Attributes.code()).orElseThrow().codeLength() <= LONGEST_INLINED;
    }

    /** Appends nops and a throw, which nothing reaches. */
    private static void pad(CodeAttribute code, CodeBuilder builder) {
        ((CodeModel) code).forEach(builder);
        List<StackMapFrameInfo> frames = new ArrayList<>(code.findAttribute(Attributes.stackMapTable())
                .map(StackMapTableAttribute::entries)
                .orElse(List.of()));
        frames.add(StackMapFrameInfo.of(
                builder.newBoundLabel(),
                List.of(),
                List.of(ObjectVerificationTypeInfo.of(ConstantDescs.CD_Throwable))));
        for (int length = code.codeLength(); length <= LONGEST_INLINED; length++) {
            builder.nop();
        }
        builder.athrow().with(StackMapTableAttribute.of(frames));
    }
}
