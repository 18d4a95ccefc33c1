package wheelslsp.agent;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Loads the classes of Lucee's core that an earlier engine began with, on another processor and before they are needed. */
final class Preloader {
    private static final String STORED = "first.classes";
    private static final String FIRST_CLASS = "lucee/runtime/engine/CFMLEngineImpl";
    /** The engine that makes the list compiles much, and a later one may compile nothing. */
    private static final String COMPILER = "lucee/transformer/";
    /** A start and a run of specs need about 700. */
    private static final int MAX_CLASSES = 1000;

    /** The loader of the core, if this engine is the one that makes the list. */
    private static ClassLoader watched;
    private static final List<String> names = new ArrayList<>();
    private static int storedCount;

    /** For each class of Lucee, as it is loaded. */
    static synchronized void note(ClassLoader loader, String name) {
        if (name.equals(FIRST_CLASS)) {
            Optional<String> stored = Store.findText(STORED);
            stored.ifPresent(list -> Server.inBackground(() -> load(list, loader)));
            watched = stored.isPresent() ? null : loader;
        } else if (watched != null && loader == watched && names.size() < MAX_CLASSES && !name.startsWith(COMPILER)) {
            names.add(name.replace('/', '.'));
        }
    }

    /** After each job. Writing loads classes, so it is done outside the lock that loading takes. */
    static void keepList() {
        String list;
        synchronized (Preloader.class) {
            if (names.size() == storedCount) {
                return;
            }
            storedCount = names.size();
            list = String.join("\n", names);
        }
        Store.keepText(STORED, list);
    }

    private static void load(String list, ClassLoader loader) {
        for (String name : list.split("\n")) {
            try {
                // Asking for members links a class, and runs none of its code.
                loader.loadClass(name).getFields();
            } catch (ClassNotFoundException | LinkageError unusable) {
                // Whatever needs it is told.
            }
        }
    }
}
