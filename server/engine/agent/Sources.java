package wheelslsp.agent;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import lucee.runtime.PageSource;

/** From the names that Lucee compiles into its classes to the app's own files. */
final class Sources {
    private static final List<String> FRAMEWORK_FOLDERS = List.of("vendor/", "wheels/");

    /** A line of the app, with the path that results show. */
    record Place(String path, int line) {}

    /** A class names its file through a mapping, as in `/app/models/Post.cfc`. Classes outlive a job, and so does this. */
    private static final Map<String, String> files = new ConcurrentHashMap<>();
    private static volatile String root = "";

    static void begin(String appRoot) {
        root = appRoot.isEmpty() ? "" : appRoot + File.separator;
    }

    static void note(PageSource source) {
        files.put(source.getRealpathWithVirtual(), source.getDisplayPath());
    }

    /** The path in the app, unless the file lies outside it or belongs to the framework. */
    static Optional<String> inApp(String file) {
        if (root.isEmpty() || !file.startsWith(root)) {
            return Optional.empty();
        }
        String path = file.substring(root.length()).replace(File.separatorChar, '/');
        return FRAMEWORK_FOLDERS.stream().anyMatch(path::startsWith) ? Optional.empty() : Optional.of(path);
    }

    static Optional<String> ofClass(String sourceName) {
        return sourceName == null ? Optional.empty() : inApp(files.getOrDefault(sourceName, sourceName));
    }

    /** The innermost line of the app's own code that this thread is running. */
    static Optional<Place> runningLine() {
        return StackWalker.getInstance().walk(frames -> frames
                .filter(frame -> Reflection.isCfml(frame.getClassName()) && frame.getLineNumber() > 0)
                .flatMap(frame -> ofClass(frame.getFileName()).map(path -> new Place(path, frame.getLineNumber())).stream())
                .findFirst());
    }
}
