package io.lakeferry.connector.jdbc.write;

import static java.util.stream.Collectors.groupingBy;

import io.lakeferry.core.type.Column;
import io.lakeferry.core.type.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Which tables refer to which. */
final class Links {
    private final List<ForeignKey> keys;
    private final Map<TableName, List<ForeignKey>> byChild;
    private final Map<TableName, List<ForeignKey>> byParent;

    Links(List<ForeignKey> keys) {
        this.keys = keys;
        this.byChild = keys.stream().collect(groupingBy(ForeignKey::child));
        this.byParent = keys.stream().collect(groupingBy(ForeignKey::parent));
    }

    boolean isEmpty() {
        return keys.isEmpty();
    }

    List<ForeignKey> from(TableName child) {
        return byChild.getOrDefault(child, List.of());
    }

    List<ForeignKey> to(TableName parent) {
        return byParent.getOrDefault(parent, List.of());
    }

    /** The groups of two or more among qualified names, in any letter case, as indexes. */
    List<List<Integer>> groups(List<TableName> tables) {
        Map<String, Integer> indexes = new HashMap<>();
        IntStream.range(0, tables.size())
                .forEach(index -> indexes.put(Column.fold(tables.get(index).toString()), index));
        int[] leaders = IntStream.range(0, tables.size()).toArray();
        for (ForeignKey key : keys) {
            Integer child = indexes.get(Column.fold(key.child().toString()));
            Integer parent = indexes.get(Column.fold(key.parent().toString()));
            if (child != null && parent != null) {
                leaders[leader(leaders, child)] = leader(leaders, parent);
            }
        }
        return IntStream.range(0, tables.size())
                .boxed()
                .collect(groupingBy(index -> leader(leaders, index)))
                .values()
                .stream()
                .filter(group -> group.size() > 1)
                .toList();
    }

    private static int leader(int[] leaders, int index) {
        int found = index;
        while (leaders[found] != found) {
            leaders[found] = leaders[leaders[found]];
            found = leaders[found];
        }
        return found;
    }

    /** Parents before their children. A circle is broken at keys that can wait, as they may be NULL for a while. */
    List<TableName> parentsFirst(Collection<TableName> tables, Predicate<ForeignKey> canWait) {
        Set<TableName> left = new LinkedHashSet<>(tables);
        List<TableName> order = new ArrayList<>();
        while (!left.isEmpty()) {
            TableName next = firstFree(left, key -> key.parent().equals(key.child()))
                    .or(() -> firstFree(
                            left,
                            key -> key.parent().equals(key.child()) || (canWait.test(key) && isInCircle(key, left))))
                    .orElseGet(() -> left.iterator().next());
            left.remove(next);
            order.add(next);
        }
        return order;
    }

    private Optional<TableName> firstFree(Set<TableName> left, Predicate<ForeignKey> ignored) {
        return left.stream()
                .filter(table ->
                        from(table).stream().allMatch(key -> !left.contains(key.parent()) || ignored.test(key)))
                .findFirst();
    }

    private boolean isInCircle(ForeignKey key, Set<TableName> among) {
        Set<TableName> reached = new HashSet<>(Set.of(key.parent()));
        for (List<TableName> open = new ArrayList<>(reached); !open.isEmpty(); ) {
            for (ForeignKey onward : from(open.remove(open.size() - 1))) {
                if (among.contains(onward.parent()) && reached.add(onward.parent())) {
                    open.add(onward.parent());
                }
            }
        }
        return reached.contains(key.child());
    }
}
