package io.lakeferry.messaging.protocol;

/** An endpoint, encrypted. Each run seals its endpoints anew. */
public record SealedEndpoint(String nonce, String content) {}
