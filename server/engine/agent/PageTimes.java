package wheelslsp.agent;

import static org.objectweb.asm.Opcodes.*;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import lucee.runtime.Page;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/**
 * Lucee compiles two times into a page's class. With those in fields, the same bytes serve each copy of the file, and
 * Java finds them in its archive of classes.
 */
final class PageTimes {
    private static final String SOURCE_TIME = "getSourceLastModified";
    private static final String COMPILE_TIME = "getCompileTime";
    private static final List<String> CALLS_TO_FURTHER_CLASSES = List.of("loadCIPage", "useJavaFunction", "regJavaFunction");

    static void set(Page page, long sourceModified) throws ReflectiveOperationException {
        page.getClass().getField(SOURCE_TIME).setLong(page, sourceModified);
        page.getClass().getField(COMPILE_TIME).setLong(page, System.currentTimeMillis());
    }

    /** Empty for a page that needs further classes, as one with an inline component or a function in Java does. */
    static Optional<byte[]> removeFrom(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        if (CALLS_TO_FURTHER_CLASSES.stream().anyMatch(text::contains)) {
            return Optional.empty();
        }
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(new ClassVisitor(ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
                MethodVisitor method = super.visitMethod(access, name, type, signature, thrown);
                if (!name.equals(SOURCE_TIME) && !name.equals(COMPILE_TIME)) {
                    return method;
                }
                writer.visitField(ACC_PUBLIC, name, "J", null, null).visitEnd();
                method.visitCode();
                method.visitVarInsn(ALOAD, 0);
                method.visitFieldInsn(GETFIELD, reader.getClassName(), name, "J");
                method.visitInsn(LRETURN);
                method.visitMaxs(2, 1);
                method.visitEnd();
                return null;
            }
        }, 0);
        return Optional.of(writer.toByteArray());
    }
}
