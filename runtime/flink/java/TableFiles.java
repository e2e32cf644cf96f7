package stc.flink;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Paths;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;

/**
 * The files of a table, in the order and by the rules of runtime/files.c. Local ones are listed
 * without Flink's file system, which cannot take a name with a colon or a backslash.
 */
final class TableFiles implements Serializable {
    final Plan.Table table;
    final Path root;

    /** The client makes it, so a relative path starts in the client's folder. */
    TableFiles(Plan.Table table) {
        this.table = table;
        String text =
            table.options.get("path").replaceFirst("(?i)^file:(//localhost/|///|/(?!/))", "/");
        if (text.isEmpty() || text.matches("(?is)file://.*")) {
            throw table.error(
                "option 'path' must be a local path or the URI of a file system, not '" + text +
                "'");
        }
        root = text.matches("(?s)[^/]*://.*")
                   ? new Path(text)
                   : local(new File(text.replaceFirst("^\\.(/+|$)", "")).getAbsolutePath());
    }

    private TableFiles(Plan.Table table, Path root) {
        this.table = table;
        this.root = root;
    }

    /** Flink's sink reads a backslash as a slash, and ".." without regard to links. */
    static TableFiles forWriting(Plan.Table table) throws IOException {
        TableFiles files = new TableFiles(table);
        String path = files.root.getPath();
        if (path.contains("\\")) {
            throw table.error("on a cluster, its path cannot have a backslash");
        }
        return isLocal(files.root) && path.contains("/..")
            ? new TableFiles(table, local(new File(path).getCanonicalPath()))
            : files;
    }

    StcException cannot(String verb, Path path, IOException failure) {
        String reason =
            failure instanceof NoSuchFileException          ? "No such file or directory"
            : failure instanceof AccessDeniedException      ? "Permission denied"
            : failure instanceof FileAlreadyExistsException ? "Not a directory"
            : failure instanceof FileSystemException
                ? Objects.toString(((FileSystemException)failure).getReason(), failure.toString())
                : failure.getMessage();
        Throwable cause =
            failure instanceof FileSystemException ? null : failure; // Its reason is all.
        return new StcException("table '" + table.name + "': cannot " + verb + " '" + name(path) +
                                    "': " + reason,
                                cause);
    }

    long periodMs(String key, Duration fallback) {
        long value = table.duration(key, fallback).toMillis();
        if (value == 0) {
            throw table.error("option '" + key + "' must be at least 1 ms, not '" +
                              table.options.get(key) + "'");
        }
        return value;
    }

    // ---- Names

    static boolean isLocal(Path path) {
        return "file".equals(path.toUri().getScheme());
    }

    private static Path local(String absolute) {
        try {
            return new Path(new URI("file", null, absolute, null));
        } catch (URISyntaxException impossible) {
            throw new IllegalArgumentException(impossible);
        }
    }

    static java.nio.file.Path onDisk(Path local) throws IOException {
        try {
            return Paths.get(local.getPath());
        } catch (InvalidPathException unspellable) {
            throw new FileSystemException(local.getPath(), null,
                                          "Java needs a UTF-8 locale for this name");
        }
    }

    static String name(Path path) {
        URI uri = path.toUri();
        return isLocal(path)
            ? uri.getPath()
            : uri.getScheme() + "://" + Objects.toString(uri.getAuthority(), "") + uri.getPath();
    }

    /** The end of a file's path that is below the table's, from its slash on. */
    String below(Path file) {
        String start = root.getPath().replaceFirst("/$", "");
        return file.getPath().startsWith(start) ? file.getPath().substring(start.length())
                                                : file.getPath();
    }

    static boolean isHidden(String name) {
        return name.startsWith(".") || name.startsWith("_");
    }

    private static int endOfDigits(byte[] name, int start) {
        int end = start;
        while (end < name.length && name[end] >= '0' && name[end] <= '9') {
            end++;
        }
        return end;
    }

    /** As strverscmp: digits are a number, or a fraction if the first is a zero. */
    static int compareNames(String first, String second) {
        byte[] left = first.getBytes(StandardCharsets.UTF_8);
        byte[] right = second.getBytes(StandardCharsets.UTF_8);
        int split = Math.max(Arrays.mismatch(left, right), 0);
        int start = split;
        boolean followsZeros = true;
        while (start > 0 && endOfDigits(left, start - 1) >= start) {
            followsZeros &= left[--start] == '0';
        }
        int leftEnd = endOfDigits(left, start);
        int rightEnd = endOfDigits(right, start);
        if (leftEnd != rightEnd && Math.min(leftEnd, rightEnd) > start) {
            if (left[start] != '0' && right[start] != '0') {
                return leftEnd - rightEnd;
            }
            if (followsZeros && Math.min(leftEnd, rightEnd) == split) {
                return rightEnd - leftEnd;
            }
        }
        return Arrays.compareUnsigned(left, right);
    }

    // ---- Listing

    static final class Entry {
        final Path path;
        final boolean isFolder;
        final long size;
        final long modifiedMs;

        private Entry(FileStatus status) {
            path = status.getPath();
            isFolder = status.isDir();
            size = status.getLen();
            modifiedMs = status.getModificationTime();
        }

        private Entry(java.nio.file.Path file, LinkOption... links) throws IOException {
            BasicFileAttributes status =
                Files.readAttributes(file, BasicFileAttributes.class, links);
            if (status.isOther() && links.length == 0) {
                throw new FileSystemException(file.toString(), null,
                                              "a pipe or a device cannot be read on a cluster");
            }
            path = local(file.toString());
            isFolder = status.isDirectory();
            size = status.size();
            modifiedMs = status.lastModifiedTime().toMillis();
        }
    }

    static Entry entry(Path path) throws IOException {
        return isLocal(path) ? new Entry(onDisk(path))
                             : new Entry(path.getFileSystem().getFileStatus(path));
    }

    private boolean isListed(String name, boolean isFolder) {
        List<String> keys = table.properties.getOrDefault("partition-key", List.of());
        return !isHidden(name) ||
            (isFolder && name.contains("=") && keys.stream().anyMatch(TableFiles::isHidden));
    }

    private void addLocalChildren(Path folder, List<Entry> children, LinkOption... links)
        throws IOException {
        try (Stream<java.nio.file.Path> files = Files.list(onDisk(folder))) {
            for (java.nio.file.Path file : (Iterable<java.nio.file.Path>)files::iterator) {
                try {
                    if (isListed(file.getFileName().toString(), Files.isDirectory(file))) {
                        children.add(new Entry(file, links));
                    }
                } catch (NoSuchFileException removed) {
                    if (Files.isSymbolicLink(file)) {
                        throw new FileSystemException(file.toString(), null,
                                                      "No such file or directory");
                    }
                }
            }
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }

    private List<Entry> children(Path folder, LinkOption... links) throws IOException {
        List<Entry> children = new ArrayList<>();
        try {
            if (isLocal(folder)) {
                addLocalChildren(folder, children, links);
            } else {
                for (FileStatus status : folder.getFileSystem().listStatus(folder)) {
                    if (isListed(status.getPath().getName(), status.isDir())) {
                        children.add(new Entry(status));
                    }
                }
            }
        } catch (NoSuchFileException | FileNotFoundException removed) {
            return List.of();
        }
        children.sort((left, right) -> compareNames(left.path.getName(), right.path.getName()));
        return children;
    }

    private void walk(Entry entry, List<Entry> found, int most, LinkOption... links)
        throws IOException {
        if (!entry.isFolder) {
            found.add(entry);
            return;
        }
        for (Entry child : children(entry.path, links)) {
            if (found.size() < most) {
                walk(child, found, most, links);
            }
        }
    }

    /** The first files. A failure is best told by {@link #cannotList}. */
    List<Entry> list(int most) throws IOException {
        List<Entry> found = new ArrayList<>();
        walk(entry(root), found, most);
        return found;
    }

    /** The files below a folder, with each link as one. */
    List<Entry> listWithoutFollowing(Path folder) {
        List<Entry> found = new ArrayList<>();
        try {
            walk(entry(folder), found, Integer.MAX_VALUE, LinkOption.NOFOLLOW_LINKS);
        } catch (IOException failure) {
            throw cannotList(failure);
        }
        return found;
    }

    StcException cannotList(IOException failure) {
        String culprit = failure instanceof FileSystemException
                             ? ((FileSystemException)failure).getFile()
                             : null;
        return cannot("read", culprit == null ? root : local(culprit), failure);
    }
}
