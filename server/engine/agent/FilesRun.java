package wheelslsp.agent;

import static java.wheelslsp.Hooks.PROCEED;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import lucee.runtime.Component;
import lucee.runtime.PageContext;
import lucee.runtime.PageSource;
import lucee.runtime.type.UDF;

/** Notes which of the app's files take part in some work, so that a later change to one says what to run again. */
public final class FilesRun {
    private static volatile boolean records;
    private static final Set<String> files = ConcurrentHashMap.newKeySet();
    /** Those that a `config()` uses. It runs once, and what it sets up serves all later work. */
    private static final Set<String> lasting = ConcurrentHashMap.newKeySet();
    /** Most calls stay in the component of the call before. */
    private static volatile Component lastComponent;

    static void begin(boolean recordsFiles) {
        take();
        takeLasting();
        records = recordsFiles;
    }

    /** The paths since the last call. */
    public static List<String> take() {
        lastComponent = null;
        return drain(files);
    }

    public static List<String> takeLasting() {
        return drain(lasting);
    }

    private static List<String> drain(Set<String> found) {
        List<String> paths = new ArrayList<>();
        found.forEach(file -> Sources.inApp(file).ifPresent(paths::add));
        found.clear();
        return paths;
    }

    /** Lucee calls this for each include and each new component, compiled or not. */
    static Object notePage(Object self, Object[] arguments) throws ReflectiveOperationException {
        if (self instanceof PageSource source) {
            Sources.note(source);
            note(source, (PageContext) arguments[0]);
        }
        return PROCEED;
    }

    /** A model's class is loaded once. Later work calls Wheels' functions on it, and may run no line of its file. */
    static Object noteCall(Object function, Object[] arguments) throws ReflectiveOperationException {
        PageContext page = (PageContext) arguments[0];
        Component component = records ? page.getActiveComponent() : null;
        if (component != null && component != lastComponent) {
            lastComponent = component;
            note(component.getPageSource(), page);
        }
        return PROCEED;
    }

    static Object noteRead(Object file, Object[] arguments) {
        if (records) {
            files.add(((File) file).getAbsolutePath());
        }
        return PROCEED;
    }

    private static void note(PageSource source, PageContext page) throws ReflectiveOperationException {
        if (!records || source == null || page == null || !files.add(source.getDisplayPath())) {
            return;
        }
        for (UDF function : (UDF[]) Reflection.ask(page, "getUDFs")) {
            if (function.getFunctionName().equalsIgnoreCase("config") && function.getPageSource() != source) {
                lasting.add(source.getDisplayPath());
            }
        }
    }
}
