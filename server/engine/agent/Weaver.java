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
import org.objectweb.asm.MethodVisitor;

/** Makes chosen methods ask an interceptor before they run their own code. */
final class Weaver implements ClassFileTransformer {
    /** Where a class file has the low byte of its major version. */
    private static final int VERSION_OFFSET = 7;

    /** `method` is the start of a method's name and descriptor. */
    record Target(String classSuffix, String mention, String method, String callee, Interceptor interceptor) {
        /** A suffix, because a library may be packaged under several names. */
        static Target in(String classSuffix, String method, Interceptor interceptor) {
            return new Target(classSuffix, null, method, null, interceptor);
        }

        /** In any class outside Java's and Lucee's own whose bytes hold `mention`. */
        static Target mentioning(String mention, String method, Interceptor interceptor) {
            return new Target(null, mention, method, null, interceptor);
        }

        /** In place of each call from that class to a static method, whose own class then need not be initialised. */
        static Target callFrom(String classSuffix, String callee, Interceptor interceptor) {
            return new Target(classSuffix, null, null, callee, interceptor);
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
        if (name.startsWith("lucee/")) {
            Preloader.note(loader, name);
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
        if (matching.isEmpty()) {
            return null;
        }
        try {
            return WovenClasses.findOrMake(bytes, matching, () -> weave(bytes.clone(), matching));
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
                    Target target = targets.get(index);
                    if (target.callee != null) {
                        method = new Redirect(method, index, target.callee);
                    } else if (name.concat(type).startsWith(target.method)) {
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
}
