package io.lakeferry.messaging.protocol;

import org.jspecify.annotations.Nullable;

/** An endpoint, encrypted. Each run seals its endpoints anew.
 *
 * @param pool of the workers that can reach it; null for those that are in none
 */
public record SealedEndpoint(
        String nonce, String content, @Nullable String pool) {}
