package io.lakeferry.connector.files;

import io.lakeferry.core.Cancellation;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.PathPattern;
import io.lakeferry.storage.Entry;
import io.lakeferry.storage.Folder;
import io.lakeferry.storage.StoreUrl;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the files that a path selects. */
final class FileSet {
    /** Their names travel in one Kafka record, and a position remembers them. */
    static final int MAX_FILES = 10_000;

    private static final Pattern ESCAPES = Pattern.compile("(%\\p{XDigit}{2})+");

    private final Folder root;
    private final PathPattern pattern;
    private final Cancellation cancellation;
    private final List<SourceFile> files = new ArrayList<>();

    private FileSet(Folder root, PathPattern pattern, Cancellation cancellation) {
        this.root = root;
        this.pattern = pattern;
        this.cancellation = cancellation;
    }

    /** In the order of their paths. An empty file has no rows, and may be one whose writing has only begun. */
    static List<SourceFile> find(Folder root, PathPattern pattern, Cancellation cancellation) throws IOException {
        FileSet set = new FileSet(root, pattern, cancellation);
        String start = pattern.fixedStart();
        Optional<Entry> single = pattern.hasWildcard() ? Optional.empty() : root.find(start);
        if (single.isPresent()) {
            set.add(start, single.get());
        } else {
            set.walk(start);
        }
        return set.files;
    }

    static String unescape(String name) {
        return ESCAPES.matcher(name)
                .replaceAll(escapes -> Matcher.quoteReplacement(StoreUrl.unescape(escapes.group())));
    }

    private void walk(String folder) throws IOException {
        cancellation.throwIfCancelled();
        int before = files.size();
        List<Entry> entries = root.list(folder);
        for (Entry entry : entries) {
            String path = Folder.join(folder, entry.name());
            if (entry.kind() == Entry.Kind.FOLDER && pattern.mayMatchBelow(path)) {
                walk(path);
            } else if (entry.kind() == Entry.Kind.FILE && pattern.matches(path)) {
                add(path, entry);
            } else if (entry.kind() == Entry.Kind.LINK && (pattern.matches(path) || pattern.mayMatchBelow(path))) {
                follow(path);
            }
        }
        if (files.size() > before
                && entries.stream().anyMatch(entry -> entry.name().equals("_delta_log"))) {
            throw ErrorCode.INVALID_JOB.exception(
                    root.child(folder) + " is a Delta table, whose files include rows that it no longer has",
                    "Name it with 'from', or narrow the path.");
        }
    }

    private void follow(String link) throws IOException {
        if (pattern.mayMatchBelow(link) && root.isFolder(link)) {
            throw ErrorCode.INVALID_JOB.exception(
                    link + " is a link to a folder, so its files could be read twice",
                    "Name it before the path's first wildcard, or narrow the path.");
        }
        if (pattern.matches(link)) {
            add(link, root.require(link));
        }
    }

    private void add(String path, Entry entry) {
        if (entry.size() > 0 && files.add(new SourceFile(path, entry)) && files.size() > MAX_FILES) {
            throw ErrorCode.LIMIT_EXCEEDED.exception(
                    "the path selects more than 10,000 files",
                    "Narrow it; with 'read: newFiles', move files away once they are copied.");
        }
    }
}
