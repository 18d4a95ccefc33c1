package wheelslsp.agent;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.SecureClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import lucee.loader.engine.CFMLEngineFactory;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleWiring;

/** Starts Lucee, loads the classes that jobs will need, and ends. Java then writes them to its archive. */
public final class Rehearsal {
    /** An editor's server or `serve` does not end with its first job. */
    private static final long LONGEST_WAIT_MILLIS = 20_000;

    /** Lucee loads each class of these, or any that an app asks for. No sample page could use them all. */
    private static final List<String> WHOLE_BUNDLES = List.of("lucee.core", "org.lucee.log4j-core");

    /** Keeps them from being unloaded before the archive is written. */
    private static final List<Class<?>> pages = new ArrayList<>();

    public static void main(String[] arguments) {
        int status = 1;
        try {
            if (arguments.length > 0) {
                ProcessHandle caller = ProcessHandle.current().parent().orElse(null);
                Threads.waitUntil(() -> caller == null || !caller.isAlive() || hasLost(caller), LONGEST_WAIT_MILLIS);
            }
            rehearse(Path.of(Server.FOLDER));
            status = 0;
        } catch (Exception | LinkageError error) {
            error.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }

    /** A process that has ended counts as alive until its own parent asks for its status. */
    private static boolean hasLost(ProcessHandle caller) {
        return !caller.equals(ProcessHandle.current().parent().orElse(null));
    }

    private static void rehearse(Path folder) throws Exception {
        int port = Server.start().getConnector().getLocalPort();
        Server.inBackground(Watchdog::watch);
        URI page = URI.create("http://127.0.0.1:" + port + "/");
        try (InputStream answer = page.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            answer.transferTo(System.out);
        }
        for (Bundle bundle : CFMLEngineFactory.getInstance().getBundleContext().getBundles()) {
            if (WHOLE_BUNDLES.contains(bundle.getSymbolicName())) {
                ClassLoader loader = bundle.adapt(BundleWiring.class).getClassLoader();
                Collections.list(bundle.findEntries("/", "*.class", true))
                        .forEach(entry -> load(entry.getPath().substring(1), loader));
            }
        }
        loadSharedPages();
        for (Class<?> member : List.of(Agent.class, org.objectweb.asm.ClassReader.class)) {
            loadJarOf(member);
        }
        // This links the interceptors.
        Class.forName(Agent.class.getName());
        Files.createFile(folder.resolve("done"));
    }

    /** Java knows an archived class by its bytes, whichever loader defines it. */
    private static void loadSharedPages() throws IOException {
        for (Path file : Store.filesEndingWith(SharedPages.EXTENSION)) {
            Optional<byte[]> bytes = Store.read(file);
            try {
                if (bytes.isPresent()) {
                    Class<?> page = new PageLoader(Server.coreLoader()).define(bytes.get(), file);
                    page.getDeclaredConstructors();
                    pages.add(page);
                }
            } catch (LinkageError forNewerJava) {
                // No engine on this Java loads it either.
            }
        }
    }

    private static final class PageLoader extends SecureClassLoader {
        PageLoader(ClassLoader parent) {
            super(parent);
        }

        /** Java archives only a class that says where it is from. */
        Class<?> define(byte[] bytes, Path file) throws IOException {
            return defineClass(null, bytes, 0, bytes.length, new CodeSource(file.toUri().toURL(), (CodeSigner[]) null));
        }
    }

    private static void loadJarOf(Class<?> member) throws Exception {
        try (JarFile jar = new JarFile(Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI()).toFile())) {
            jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class"))
                    .forEach(name -> load(name, member.getClassLoader()));
        }
    }

    private static void load(String file, ClassLoader loader) {
        try {
            // Java keeps only classes that are linked, as asking for their members makes them.
            loader.loadClass(file.replace('/', '.').replaceFirst("\\.class$", "")).getDeclaredConstructors();
        } catch (ClassNotFoundException | LinkageError | RuntimeException unusable) {
            // It needs a library that is not there, so no engine loads it either.
        }
    }
}
