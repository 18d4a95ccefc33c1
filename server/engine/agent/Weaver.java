package wheelslsp.agent;

import static org.objectweb.asm.Opcodes.*;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.sql.Driver;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.wheelslsp.Hooks;
import java.wheelslsp.Hooks.Interceptor;
import javax.sql.DataSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Makes chosen methods ask an interceptor before they run their own code. */
final class Weaver implements ClassFileTransformer {
    private static final String HOOKS = "java/wheelslsp/Hooks";
    private static final String OBJECT = "java/lang/Object";
    /** Where a class file has the low byte of its major version. */
    private static final int VERSION_OFFSET = 7;

    /** `method` is the start of a method's name and descriptor. */
    record Target(String classSuffix, String mention, String method, Interceptor interceptor) {
        /** A suffix, because a library may be packaged under several names. */
        static Target in(String classSuffix, String method, Interceptor interceptor) {
            return new Target(classSuffix, null, method, interceptor);
        }

        /** In any class outside Java's and Lucee's own whose bytes hold `mention`. */
        static Target mentioning(String mention, String method, Interceptor interceptor) {
            return new Target(null, mention, method, interceptor);
        }
    }

    private static Weaver installed;

    private final Instrumentation instrumentation;
    /** The positions of the targets, by the last part of their class's name. Thousands of classes are looked up here. */
    private final Map<String, List<Integer>> bySimpleName = new HashMap<>();
    private final List<Integer> byMention = new ArrayList<>();
    private final List<Target> targets;

    private Weaver(Instrumentation instrumentation, List<Target> targets) {
        this.instrumentation = instrumentation;
        this.targets = targets;
        for (int index = 0; index < targets.size(); index++) {
            Target target = targets.get(index);
            if (target.mention == null) {
                bySimpleName.computeIfAbsent(simpleName(target.classSuffix), name -> new ArrayList<>()).add(index);
            } else {
                byMention.add(index);
            }
        }
    }

    /** For each class that is loaded from now on. */
    static void install(Instrumentation instrumentation, List<Target> targets) {
        Hooks.interceptors = targets.stream().map(Target::interceptor).toArray(Interceptor[]::new);
        installed = new Weaver(instrumentation, targets);
        instrumentation.addTransformer(installed, true);
    }

    /** Those that Java loads before any agent: its own, and from Java 25 on all in its archive. */
    static void weaveLoadedClasses() {
        // A rehearsal has no agent.
        if (installed == null) {
            return;
        }
        Instrumentation instrumentation = installed.instrumentation;
        List<Class<?>> loaded = new ArrayList<>();
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            if (installed.mayHaveTarget(type) && instrumentation.isModifiableClass(type)) {
                loaded.add(type);
            }
        }
        try {
            instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
        } catch (UnmodifiableClassException error) {
            throw new IllegalStateException(error);
        }
    }

    private static String simpleName(String name) {
        return name.substring(Math.max(name.lastIndexOf('/'), name.lastIndexOf('.')) + 1);
    }

    private List<Integer> targetsIn(String name) {
        List<Integer> matching = new ArrayList<>();
        for (int index : bySimpleName.getOrDefault(simpleName(name), List.of())) {
            if (name.replace('.', '/').endsWith(targets.get(index).classSuffix)) {
                matching.add(index);
            }
        }
        return matching;
    }

    private boolean mayHaveTarget(Class<?> type) {
        // The bytes of a loaded class are not at hand, and only these mention a way to connect.
        boolean connects = Driver.class.isAssignableFrom(type) || DataSource.class.isAssignableFrom(type);
        return (connects && !type.isInterface()) || !targetsIn(type.getName()).isEmpty();
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (name == null || name.startsWith("org/objectweb/asm/") || name.startsWith("wheelslsp/agent/")) {
            return null;
        }
        List<Integer> matching = targetsIn(name);
        // Java, Lucee and compiled pages have no JDBC driver, and they are most of what is loaded.
        boolean mayBeDriver = loader != null && !name.startsWith("java/") && !name.startsWith("lucee/") && !Reflection.isCfml(name);
        String text = mayBeDriver ? new String(bytes, StandardCharsets.ISO_8859_1) : "";
        for (int index : byMention) {
            if (text.contains(targets.get(index).mention)) {
                matching.add(index);
            }
        }
        try {
            return matching.isEmpty() ? null : weave(bytes.clone(), matching);
        } catch (RuntimeException error) {
            error.printStackTrace();
            // The JVM would load the class unguarded. This it cannot load at all.
            return new byte[1];
        }
    }

    private byte[] weave(byte[] bytes, List<Integer> matching) {
        // ASM refuses a version newer than itself, although nothing that is changed here depends on it.
        byte version = bytes[VERSION_OFFSET];
        bytes[VERSION_OFFSET] = (byte) Math.min(version, V17);
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(new ClassVisitor(ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
                MethodVisitor method = super.visitMethod(access, name, type, signature, thrown);
                for (int index : matching) {
                    if (name.concat(type).startsWith(targets.get(index).method)) {
                        method = new Prologue(method, index, access, type, version >= V1_6);
                    }
                }
                return method;
            }
        }, 0);
        byte[] woven = writer.toByteArray();
        woven[VERSION_OFFSET] = version;
        return woven;
    }

    /** `result = Hooks.enter(index, this, arguments); if (result != PROCEED) return result;` */
    private static final class Prologue extends MethodVisitor {
        private final int index;
        private final boolean isStatic;
        private final Type type;
        private final boolean hasFrames;

        Prologue(MethodVisitor next, int index, int access, String descriptor, boolean hasFrames) {
            super(ASM9, next);
            this.index = index;
            this.isStatic = (access & ACC_STATIC) != 0;
            this.type = Type.getMethodType(descriptor);
            this.hasFrames = hasFrames;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            visitIntInsn(SIPUSH, index);
            if (isStatic) {
                visitInsn(ACONST_NULL);
            } else {
                visitVarInsn(ALOAD, 0);
            }
            pushArguments();
            visitMethodInsn(INVOKESTATIC, HOOKS, "enter", "(ILjava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;", false);
            Label proceed = new Label();
            visitInsn(DUP);
            visitFieldInsn(GETSTATIC, HOOKS, "PROCEED", "Ljava/lang/Object;");
            visitJumpInsn(IF_ACMPEQ, proceed);
            returnResult();
            visitLabel(proceed);
            if (hasFrames) {
                visitFrame(F_SAME1, 0, null, 1, new Object[] {OBJECT});
            }
            visitInsn(POP);
        }

        /** No interceptor needs a primitive argument, so those stay null. */
        private void pushArguments() {
            Type[] arguments = type.getArgumentTypes();
            visitIntInsn(SIPUSH, arguments.length);
            visitTypeInsn(ANEWARRAY, OBJECT);
            int slot = isStatic ? 0 : 1;
            for (int position = 0; position < arguments.length; position++) {
                if (arguments[position].getSort() >= Type.ARRAY) {
                    visitInsn(DUP);
                    visitIntInsn(SIPUSH, position);
                    visitVarInsn(ALOAD, slot);
                    visitInsn(AASTORE);
                }
                slot += arguments[position].getSize();
            }
        }

        private void returnResult() {
            Type result = type.getReturnType();
            switch (result.getSort()) {
                case Type.VOID -> visitInsn(POP);
                case Type.BOOLEAN -> unbox("java/lang/Boolean", result);
                case Type.INT -> unbox("java/lang/Integer", result);
                case Type.LONG -> unbox("java/lang/Long", result);
                case Type.OBJECT -> visitTypeInsn(CHECKCAST, result.getInternalName());
                default -> throw new IllegalArgumentException("An intercepted method cannot return " + result);
            }
            visitInsn(result.getOpcode(IRETURN));
        }

        private void unbox(String box, Type primitive) {
            visitTypeInsn(CHECKCAST, box);
            visitMethodInsn(INVOKEVIRTUAL, box, primitive.getClassName() + "Value", Type.getMethodDescriptor(primitive), false);
        }
    }
}
