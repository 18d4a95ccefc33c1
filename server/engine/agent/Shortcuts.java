package wheelslsp.agent;

import static java.wheelslsp.Hooks.PROCEED;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.felix.framework.cache.Content;

/** Work of libraries that would slow each start, and that no app can tell from what is done here. */
final class Shortcuts {
    /** A pool of connections would start Java's management server, only to list itself there. */
    static Object leavePoolUnlisted(Object pool, Object[] arguments) {
        return null;
    }

    /** Felix would first look for each class of Lucee's core under every version of Java, though it has none there. */
    static Object readCoreDirectly(Object self, Object[] arguments) {
        Content bundle = (Content) arguments[1];
        return bundle.hasEntry("lucee/runtime/PageContextImpl.class") ? bundle : PROCEED;
    }

    /** SQLite's driver compares the library that it has unpacked, one byte at a time. */
    static Object compareStreams(Object self, Object[] streams) throws IOException {
        return Arrays.equals(((InputStream) streams[0]).readAllBytes(), ((InputStream) streams[1]).readAllBytes());
    }
}
