package wheelslsp.agent;

import static java.wheelslsp.Hooks.PROCEED;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import lucee.runtime.Page;
import lucee.runtime.PageSource;

/**
 * Keeps the classes that Lucee compiles Wheels and the driver to, so that each file is compiled once for all apps.
 *
 * A class is found by a checksum of all that Lucee compiled it from, so it is the one that Lucee would make again.
 */
final class SharedPages {
    static final String EXTENSION = ".page";

    private static final List<String> SHARED_MAPPINGS = List.of("/wheels/", "/wheelslsp/", "/lucee-server/");
    /** The code of one `eval` or one check of syntax. */
    private static final String USED_ONCE = "/wheelslsp/copies/";
    /** With the mapping's letter case of keys, these are the settings that Lucee's compiler reads. */
    private static final List<String> COMPILER_SETTINGS = List.of("getTemplateCharset", "getExecutionLogEnabled",
            "getHandleUnQuotedAttrValueAsString", "getSuppressWSBeforeArg", "getDefaultFunctionOutput");

    private static final ThreadLocal<Boolean> isCompiling = ThreadLocal.withInitial(() -> false);

    /** Stands in for `PageSourceImpl._compile`, whose first arguments are Lucee's settings and its folder of classes. */
    static Object compile(Object self, Object[] arguments) throws Exception {
        PageSource source = (PageSource) self;
        if (isCompiling.get() || !isShared(source.getRealpathWithVirtual())) {
            return PROCEED;
        }
        // Before the text, so that a change in between has Lucee look again.
        long modified = source.getPhyscalFile().lastModified();
        String name = nameOf(source, arguments[0]);
        Optional<Page> stored = Store.find(name).flatMap(bytes -> load(bytes, source, modified));
        if (stored.isPresent()) {
            return stored.get();
        }
        Object page = compileWithLucee(source, arguments);
        if (name.equals(nameOf(source, arguments[0]))) {
            keep(new File((File) arguments[1], source.getJavaName() + ".class").toPath(), name);
        }
        return page;
    }

    private static boolean isShared(String path) {
        return SHARED_MAPPINGS.stream().anyMatch(path::startsWith) && !path.startsWith(USED_ONCE);
    }

    private static String nameOf(PageSource source, Object settings) throws IOException, ReflectiveOperationException {
        List<Object> facts = new ArrayList<>(List.of(source.getClassName(), source.getRealpathWithVirtual()));
        facts.add(Runtime.version().feature());
        facts.add(Reflection.ask(source.getMapping(), "getDotNotationUpperCase"));
        for (String setting : COMPILER_SETTINGS) {
            facts.add(Reflection.ask(settings, setting));
        }
        return Store.nameOf(facts, Files.readAllBytes(Path.of(source.getPhyscalFile().getAbsolutePath())), EXTENSION);
    }

    private static Optional<Page> load(byte[] bytes, PageSource source, long modified) {
        try {
            Class<?> type = source.getMapping().getPhysicalClass(source.getClassName(), bytes);
            Page page = (Page) type.getConstructor(PageSource.class).newInstance(source);
            PageTimes.set(page, modified);
            return Optional.of(page);
        } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError unusable) {
            // Lucee compiles the file, and says what is wrong with it.
            return Optional.empty();
        }
    }

    private static Object compileWithLucee(PageSource source, Object[] arguments) throws Exception {
        isCompiling.set(true);
        try {
            Method compile = Reflection.declaredMethod(source.getClass(), "_compile");
            return compile.invoke(source, arguments[0], arguments[1], arguments[2], false, false, false);
        } catch (InvocationTargetException wrapper) {
            if (wrapper.getCause() instanceof Error error) {
                throw error;
            }
            throw (Exception) wrapper.getCause();
        } finally {
            isCompiling.set(false);
        }
    }

    /** Takes the class out of Lucee's folder, so that the next engine asks here too. */
    private static void keep(Path compiled, String name) {
        try {
            Optional<byte[]> timeless = PageTimes.removeFrom(Files.readAllBytes(compiled));
            if (timeless.isPresent() && Store.keep(name, timeless.get())) {
                Files.delete(compiled);
            }
        } catch (IOException error) {
            // Lucee keeps its own class, and the next app compiles the file again.
            error.printStackTrace();
        }
    }
}
