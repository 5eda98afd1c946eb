package pigtournament;

import java.io.IOException;
import java.nio.file.*;
import java.nio.file.attribute.FileTime;
import java.util.*;
import java.util.stream.Stream;

/** A private copy of an entrant's files, for one whose code could change them. */
final class Folder {
    private static final FileTime UNTOUCHED = FileTime.fromMillis(86_400_000L * 365 * 30);

    private final Path copy;
    private final List<Path> copied = new ArrayList<>();

    Folder(Path original, Path copy, List<String> files) throws IOException {
        this.copy = copy;
        for (Path file : files.stream().map(Path::of).filter(Files::isReadable).toList()) {
            Path target = copy.resolve(original.relativize(file));
            Files.createDirectories(target.getParent());
            copied.add(Files.setLastModifiedTime(Files.copy(file, target), UNTOUCHED));
        }
    }

    /** From the working folder. */
    List<String> changed() throws IOException {
        Set<Path> files = new TreeSet<>(filesIn(copy));
        files.addAll(copied);
        List<String> changed = new ArrayList<>();
        for (Path file : files) {
            if (!Files.exists(file) || !Files.getLastModifiedTime(file).equals(UNTOUCHED)) {
                changed.add(Path.of("").toAbsolutePath().relativize(file).toString().replace('\\', '/'));
            }
        }
        return changed;
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }
}
