package wheelslsp.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Ends the JVM once the engine is stopped, has been idle for too long, or runs a job whose client has gone. */
public final class Watchdog {
    private static final long INTERVAL_MILLIS = 100;

    /** The job gets `graceMillis` to end after its client has. */
    private record Job(Optional<ProcessHandle> client, long graceMillis) {
        boolean hasClient() {
            return client.isPresent() && client.get().isAlive();
        }
    }

    private static volatile Job job;
    private static volatile long lastUsed;

    /** Does not return. */
    static void watch() {
        Path launchFile = Path.of(Server.FOLDER, "launch.json");
        try {
            String launch = Files.readString(launchFile);
            long idleMillis = numberIn(launch, "idleMillis");
            // The file may have been replaced before this engine first read it.
            boolean isOwn = numberIn(launch, "port") == Integer.getInteger("wheelslsp.port");
            keepAlive();
            // Removing or replacing the file stops the engine, even one too busy to answer a request.
            while (isOwn && Files.readString(launchFile).equals(launch) && isWanted(idleMillis)) {
                Thread.sleep(INTERVAL_MILLIS);
            }
        } catch (NoSuchFileException stopped) {
            // That is the usual end.
        } catch (IOException | InterruptedException | RuntimeException error) {
            error.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    public static void keepAlive() {
        lastUsed = System.currentTimeMillis();
    }

    public static void beginJob(long clientPid, long graceMillis) {
        keepAlive();
        job = new Job(ProcessHandle.of(clientPid), graceMillis);
    }

    public static void endJob() {
        keepAlive();
        job = null;
    }

    public static boolean hasClient() {
        Job running = job;
        return running != null && running.hasClient();
    }

    private static boolean isWanted(long idleMillis) {
        Job running = job;
        if (running != null && running.hasClient()) {
            keepAlive();
            return true;
        }
        // A client leaves as soon as its job has ended, which may have been since the look above.
        boolean isAbandoned = running != null && running == job;
        return System.currentTimeMillis() - lastUsed < (isAbandoned ? running.graceMillis : idleMillis);
    }

    private static long numberIn(String json, String key) {
        Matcher number = Pattern.compile("\"" + key + "\":(\\d+)").matcher(json);
        return number.find() ? Long.parseLong(number.group(1)) : -1;
    }
}
