package io.waybill.store.h2;

import io.waybill.codec.Strings;
import io.waybill.settings.Settings;
import io.waybill.store.disk.Disk;
import io.waybill.store.disk.DiskFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Looks into the H2 file of a queue manager that should hold no message, branch or client. */
public final class Leftovers {
    private Leftovers() {}

    public static long fileBytes(Disk disk) {
        try (DiskFile file = disk.open(H2File.NAME)) {
            return file.size();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Names what the file of a stopped queue manager should not hold. */
    public static List<String> in(Disk disk) {
        try (H2File file = new H2File(disk.open(H2File.NAME), 0)) {
            file.openIfUsed();
            Tables tables = new Tables(file, Budget.of(Settings.DEFAULTS));
            List<Table> empty = new ArrayList<>(tables.durable.all());
            empty.addAll(List.of(tables.outstanding, tables.unheld));
            List<String> left = new ArrayList<>();
            empty.stream()
                    .filter(table -> table.size() != 0)
                    .forEach(table -> left.add(table.size() + " in " + table.name()));
            for (Table.Walk walk = tables.records.walk(); walk.hasEntry(); walk.advance()) {
                String key = Strings.decode(walk.key(), 0, walk.key().length);
                if (key.startsWith("branch/") || key.startsWith("requests/")) {
                    left.add(key);
                }
            }
            return left;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
