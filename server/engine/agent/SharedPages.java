package wheelslsp.agent;

import static java.wheelslsp.Hooks.PROCEED;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import lucee.runtime.Page;
import lucee.runtime.PageSource;

/**
 * Keeps the classes that Lucee compiles Wheels and the driver to, so that each file is compiled once for all apps.
 *
 * A class is found by a digest of all that Lucee compiled it from, so it is the one that Lucee would make again.
 */
final class SharedPages {
    private static final List<String> SHARED_MAPPINGS = List.of("/wheels/", "/wheelslsp/", "/lucee-server/");
    /** The code of one `eval` or one check of syntax. */
    private static final String USED_ONCE = "/wheelslsp/copies/";
    /** With the mapping's letter case of keys, these are the settings that Lucee's compiler reads. */
    private static final List<String> COMPILER_SETTINGS = List.of("getTemplateCharset", "getExecutionLogEnabled",
            "getHandleUnQuotedAttrValueAsString", "getSuppressWSBeforeArg", "getDefaultFunctionOutput");

    /** A bundle's, if there is one, and then this user's, where new classes go. */
    private static final List<Path> FOLDERS = readFolders();
    private static final ThreadLocal<Boolean> isCompiling = ThreadLocal.withInitial(() -> false);

    private static List<Path> readFolders() {
        try {
            // On Java's command line, Windows would lose the letters that its code page lacks.
            Path list = Path.of(System.getProperty("catalina.base"), "shared-pages");
            return Files.readAllLines(list).stream().map(Path::of).toList();
        } catch (IOException error) {
            throw new IllegalStateException(error);
        }
    }

    /** The files of all classes. */
    static List<Path> all() throws IOException {
        List<Path> classes = new ArrayList<>();
        for (Path folder : FOLDERS) {
            if (Files.isDirectory(folder)) {
                try (Stream<Path> files = Files.list(folder)) {
                    files.filter(file -> file.toString().endsWith(".class")).forEach(classes::add);
                }
            }
        }
        return classes;
    }

    /** Stands in for `PageSourceImpl._compile`, whose first arguments are Lucee's settings and its folder of classes. */
    static Object compile(Object self, Object[] arguments) throws Exception {
        PageSource source = (PageSource) self;
        if (isCompiling.get() || !isShared(source.getRealpathWithVirtual())) {
            return PROCEED;
        }
        // Before the text, so that a change in between has Lucee look again.
        long modified = source.getPhyscalFile().lastModified();
        String name = nameOf(source, arguments[0]);
        for (Path folder : FOLDERS) {
            Optional<Page> page = load(folder.resolve(name), source, modified);
            if (page.isPresent()) {
                return page.get();
            }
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

    private static String nameOf(PageSource source, Object settings)
            throws IOException, ReflectiveOperationException, NoSuchAlgorithmException {
        List<Object> facts = new ArrayList<>(List.of(source.getClassName(), source.getRealpathWithVirtual()));
        facts.add(Reflection.ask(source.getMapping(), "getDotNotationUpperCase"));
        for (String setting : COMPILER_SETTINGS) {
            facts.add(Reflection.ask(settings, setting));
        }
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        digest.update(facts.toString().getBytes(StandardCharsets.UTF_8));
        digest.update(Files.readAllBytes(Path.of(source.getPhyscalFile().getAbsolutePath())));
        return HexFormat.of().formatHex(digest.digest(), 0, 16) + ".class";
    }

    private static Optional<Page> load(Path file, PageSource source, long modified) {
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        try {
            Class<?> type = source.getMapping().getPhysicalClass(source.getClassName(), Files.readAllBytes(file));
            Page page = (Page) type.getConstructor(PageSource.class).newInstance(source);
            PageTimes.set(page, modified);
            return Optional.of(page);
        } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError damaged) {
            // The file is compiled again, and that class takes this one's place.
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
        Path folder = FOLDERS.get(FOLDERS.size() - 1);
        try {
            Optional<byte[]> timeless = PageTimes.removeFrom(Files.readAllBytes(compiled));
            if (timeless.isPresent()) {
                Path unfinished = Files.createTempFile(Files.createDirectories(folder), null, null);
                Files.move(Files.write(unfinished, timeless.get()), folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
                Files.delete(compiled);
            }
        } catch (IOException error) {
            // Lucee keeps its own class, and the next app compiles the file again.
            error.printStackTrace();
        }
    }
}
