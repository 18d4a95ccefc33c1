package wheelslsp.agent;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Work of libraries that would slow each start, and that no app can tell from what is done here. */
final class Shortcuts {
    /** A pool of connections would start Java's management server, only to list itself there. */
    static Object leavePoolUnlisted(Object pool, Object[] arguments) {
        return null;
    }

    /** SQLite's driver compares the library that it has unpacked, one byte at a time. */
    static Object compareStreams(Object self, Object[] streams) throws IOException {
        return Arrays.equals(((InputStream) streams[0]).readAllBytes(), ((InputStream) streams[1]).readAllBytes());
    }
}
