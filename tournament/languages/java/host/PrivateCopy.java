package pigtournament;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A copy of an entrant's data files, for one whose code could change them. */
final class PrivateCopy {
    /** Each copy is dated about 2000, so that any write shows, however coarse the clock. */
    private static final FileTime UNTOUCHED = FileTime.from(30 * 365, TimeUnit.DAYS);

    private final Path folder;
    private final List<Path> copies = new ArrayList<>();

    /** Copies the files, which lie within `original`, to the same places within `folder`. */
    PrivateCopy(Path original, Path folder, List<String> files) throws IOException {
        this.folder = folder;
        for (String name : files) {
            Path file = Path.of(name);
            if (Files.isReadable(file)) {
                Path copy = folder.resolve(original.relativize(file));
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
                Files.setLastModifiedTime(copy, UNTOUCHED);
                copies.add(copy);
            }
        }
    }

    /** Returns the files that were made, changed or deleted, as paths from the working folder. */
    List<String> changedFiles() throws IOException {
        Set<Path> files = new TreeSet<>(copies);
        try (Stream<Path> paths = Files.walk(folder)) {
            files.addAll(paths.filter(Files::isRegularFile).toList());
        }
        Path workingFolder = Path.of("").toAbsolutePath();
        List<String> changed = new ArrayList<>();
        for (Path file : files) {
            if (!Files.exists(file) || !Files.getLastModifiedTime(file).equals(UNTOUCHED)) {
                changed.add(workingFolder.relativize(file).toString().replace('\\', '/'));
            }
        }
        return changed;
    }
}
