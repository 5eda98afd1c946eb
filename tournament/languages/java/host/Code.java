package pigtournament;

import java.io.File;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An entrant's compiled classes, by name, and the paths of its data files. */
record Code(Map<String, byte[]> classes, List<String> dataFiles) {
    private static final int MAX_FRAMES = 100;

    /** Whether a class is the entrant's, rather than Java's or the host's. */
    static boolean isEntrants(Class<?> type) {
        return type != null && !type.isArray() && type.getClassLoader() instanceof Loader;
    }

    /** Returns a loader in which the entrant's classes have fresh static fields. */
    ClassLoader newLoader() {
        return new Loader();
    }

    /** Returns the entrant's own part of a stack, innermost first. */
    List<Frame> framesIn(StackTraceElement[] stack) {
        List<Frame> frames = new ArrayList<>();
        for (StackTraceElement element : stack) {
            String name = element.getClassName();
            boolean isWanted = classes.containsKey(name) && element.getLineNumber() > 0;
            if (isWanted && frames.size() < MAX_FRAMES) {
                String folder = name.substring(0, name.lastIndexOf('.') + 1).replace('.', '/');
                frames.add(new Frame(folder + element.getFileName(), element.getLineNumber()));
            }
        }
        return frames;
    }

    private final class Loader extends ClassLoader {
        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytecode = classes.get(name);
            if (bytecode == null) {
                throw new ClassNotFoundException(name);
            }
            return defineClass(name, bytecode, 0, bytecode.length);
        }

        /** The classes lie in no folder, so a resource is found by how its path ends. */
        @Override
        protected URL findResource(String name) {
            URL byPath = dataFileEndingWith(name.replace('/', File.separatorChar));
            if (byPath != null) {
                return byPath;
            }
            return dataFileEndingWith(name.substring(name.lastIndexOf('/') + 1));
        }

        private URL dataFileEndingWith(String ending) {
            try {
                for (String file : dataFiles) {
                    if (file.endsWith(File.separator + ending)) {
                        return new File(file).toURI().toURL();
                    }
                }
                return null;
            } catch (MalformedURLException impossible) {
                throw new UncheckedIOException(impossible);
            }
        }
    }
}
