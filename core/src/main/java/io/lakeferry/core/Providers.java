package io.lakeferry.core;

import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The providers of a service on the class path. They are looked up once, as that opens every jar. */
public final class Providers {
    private static final Map<Class<?>, List<?>> FOUND = new ConcurrentHashMap<>();

    private Providers() {}

    public static <T> Stream<T> of(Class<T> service) {
        return FOUND
                .computeIfAbsent(
                        service,
                        type -> ServiceLoader.load(type, Providers.class.getClassLoader()).stream()
                                .map(ServiceLoader.Provider::get)
                                .toList())
                .stream()
                .map(service::cast);
    }
}
