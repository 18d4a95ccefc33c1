package wheelslsp.agent;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.wheelslsp.Hooks;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Notes which lines of the app's own files run.
 *
 * Their classes are changed as they are loaded, from the first run that asks for it. Those on disk stay as they are.
 */
public final class Coverage implements ClassFileTransformer {
    private static final int MAX_LINES = 2_000_000;

    /** The first and last line of a function also run when it is merely declared. */
    private record Line(String path, int number, boolean isInFunction) {}

    static Instrumentation instrumentation;
    /** The line for each position in `Hooks.lines`. */
    private static final List<Line> places = new ArrayList<>();
    private static final Map<Line, Integer> positions = new HashMap<>();
    private static final Set<String> unmeasured = new TreeSet<>();

    static void begin() throws UnmodifiableClassException {
        if (Hooks.lines != null) {
            Arrays.fill(Hooks.lines, false);
            return;
        }
        Hooks.lines = new boolean[MAX_LINES];
        instrumentation.addTransformer(new Coverage(), true);
        Class<?>[] pages = Arrays.stream(instrumentation.getAllLoadedClasses())
                .filter(loaded -> Reflection.isCfml(loaded.getName()) && instrumentation.isModifiableClass(loaded))
                .toArray(Class<?>[]::new);
        instrumentation.retransformClasses(pages);
    }

    /** As the client's `LinesRun`. */
    public static synchronized Map<String, Object> linesRun() {
        Map<String, List<Object>> lines = new HashMap<>();
        for (int position = 0; position < places.size(); position++) {
            Line line = places.get(position);
            if (Hooks.lines[position]) {
                lines.computeIfAbsent(line.path, path -> new ArrayList<>()).add(List.of(line.number, line.isInFunction));
            }
        }
        // As a list, since CFML would take two paths that differ in letter case for one key.
        List<Object> files = new ArrayList<>();
        lines.forEach((path, own) -> files.add(List.of(path, own)));
        return Map.of("files", files, "unmeasured", new ArrayList<>(unmeasured));
    }

    private static synchronized int positionOf(Line line) {
        if (places.size() == MAX_LINES) {
            throw new IllegalStateException("The app has too many lines.");
        }
        return positions.computeIfAbsent(line, place -> {
            places.add(place);
            return places.size() - 1;
        });
    }

    private static synchronized void noteMeasured(String path, boolean isMeasured) {
        if (isMeasured) {
            unmeasured.remove(path);
        } else {
            unmeasured.add(path);
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (name == null || !Reflection.isCfml(name)) {
            return null;
        }
        ClassReader reader = new ClassReader(bytes);
        String path = Sources.ofClass(sourceOf(reader)).orElse(null);
        if (path == null) {
            return null;
        }
        try {
            byte[] probed = withProbes(reader, path);
            noteMeasured(path, true);
            return probed;
        } catch (RuntimeException tooLarge) {
            // A method of Java has at most 64 KB.
            noteMeasured(path, false);
            return null;
        }
    }

    private static String sourceOf(ClassReader reader) {
        String[] found = new String[1];
        reader.accept(new ClassVisitor(Opcodes.ASM9) {
            @Override
            public void visitSource(String source, String debug) {
                found[0] = source;
            }
        }, ClassReader.SKIP_CODE);
        return found[0];
    }

    private static byte[] withProbes(ClassReader reader, String path) {
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
                MethodVisitor method = super.visitMethod(access, name, type, signature, thrown);
                boolean isFunction = name.startsWith("udfCall");
                // Constructors hold the defaults of every function, called or not.
                return name.startsWith("<") ? method : new LineProbes(method, line -> positionOf(new Line(path, line, isFunction)));
            }
        }, 0);
        return writer.toByteArray();
    }
}
