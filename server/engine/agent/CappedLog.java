package wheelslsp.agent;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Keeps an app that prints without end from filling the disk through `engine.log`. */
final class CappedLog extends OutputStream {
    private static final long MAX_BYTES = 10_000_000;

    private final OutputStream log = System.out;
    private long written;

    static void install() {
        PrintStream capped = new PrintStream(new CappedLog(), true, StandardCharsets.UTF_8);
        System.setOut(capped);
        System.setErr(capped);
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        if (written >= MAX_BYTES) {
            return;
        }
        log.write(bytes, offset, (int) Math.min(length, MAX_BYTES - written));
        written += length;
        if (written >= MAX_BYTES) {
            log.write("\nThis log is full. It starts again with the next engine.\n".getBytes(StandardCharsets.UTF_8));
        }
        log.flush();
    }
}
