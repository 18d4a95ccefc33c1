package wheelslsp.agent;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/**
 * Keeps the results of work that each engine would repeat. A file is named after all that its work depends on, and
 * ends with a checksum of the result.
 */
final class Store {
    /** A bundle's, if there is one, and then this user's, where new files go. */
    private static final List<Path> FOLDERS = readFolders();

    private static List<Path> readFolders() {
        try {
            // On Java's command line, Windows would lose the letters that its code page lacks.
            Path list = Path.of(System.getProperty("catalina.base"), "stores");
            return Files.readAllLines(list).stream().map(Path::of).toList();
        } catch (IOException error) {
            throw new IllegalStateException(error);
        }
    }

    /** Two checksums, because a starting Java has machine code for those, and would have to interpret a digest. */
    static String nameOf(List<?> facts, byte[] input, String extension) {
        byte[] factsAsBytes = facts.toString().getBytes(StandardCharsets.UTF_8);
        StringBuilder name = new StringBuilder();
        for (Checksum checksum : List.of(new CRC32(), new CRC32C())) {
            checksum.update(factsAsBytes);
            checksum.update(input);
            name.append(HexFormat.of().toHexDigits((int) checksum.getValue()));
        }
        return name.append('-').append(input.length).append(extension).toString();
    }

    static Optional<byte[]> find(String name) {
        for (Path folder : FOLDERS) {
            Optional<byte[]> result = read(folder.resolve(name));
            if (result.isPresent()) {
                return result;
            }
        }
        return Optional.empty();
    }

    static Optional<String> findText(String name) {
        return find(name).map(bytes -> new String(bytes, StandardCharsets.UTF_8));
    }

    static List<Path> filesEndingWith(String extension) throws IOException {
        List<Path> found = new ArrayList<>();
        for (Path folder : FOLDERS) {
            if (Files.isDirectory(folder)) {
                try (Stream<Path> files = Files.list(folder)) {
                    files.filter(file -> file.toString().endsWith(extension)).forEach(found::add);
                }
            }
        }
        return found;
    }

    /** Empty for a missing or damaged file. The work is then done again, and its result takes the file's place. */
    static Optional<byte[]> read(Path file) {
        byte[] bytes;
        try {
            bytes = Files.readAllBytes(file);
        } catch (IOException missing) {
            return Optional.empty();
        }
        byte[] result = Arrays.copyOf(bytes, Math.max(bytes.length - Integer.BYTES, 0));
        boolean isWhole = result.length > 0 && ByteBuffer.wrap(bytes).getInt(result.length) == checksumOf(result);
        return isWhole ? Optional.of(result) : Optional.empty();
    }

    /** False if it could not be written. The next engine then does the work again. */
    static boolean keep(String name, byte[] result) {
        Path folder = FOLDERS.get(FOLDERS.size() - 1);
        byte[] bytes = ByteBuffer.allocate(result.length + Integer.BYTES).put(result).putInt(checksumOf(result)).array();
        try {
            Path unfinished = Files.createTempFile(Files.createDirectories(folder), null, null);
            Files.move(Files.write(unfinished, bytes), folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
            return true;
        } catch (IOException error) {
            error.printStackTrace();
            return false;
        }
    }

    static void keepText(String name, String result) {
        keep(name, result.getBytes(StandardCharsets.UTF_8));
    }

    private static int checksumOf(byte[] result) {
        Checksum checksum = new CRC32();
        checksum.update(result);
        return (int) checksum.getValue();
    }
}
