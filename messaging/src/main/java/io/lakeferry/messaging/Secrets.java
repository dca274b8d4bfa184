package io.lakeferry.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakeferry.core.Json;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.job.Endpoint;
import io.lakeferry.messaging.protocol.SealedEndpoint;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/**
 * Seals endpoints and other secrets for their way through Kafka and the state database. The seal also proves where a task came from:
 * without the key, no one can have a worker send its credentials elsewhere.
 */
@Singleton
public class Secrets {
    private static final int MIN_KEY_CHARACTERS = 32;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;

    private final SecureRandom random = new SecureRandom();
    private final SecretKeySpec key;

    @Inject
    public Secrets(@ConfigProperty(name = "lakeferry.secret-key") Optional<String> secret) {
        String text = secret.filter(value -> value.length() >= MIN_KEY_CHARACTERS)
                .orElseThrow(() -> ErrorCode.INVALID_SETTING.exception(
                        "LAKEFERRY_SECRET_KEY is not set, or has fewer than 32 characters",
                        "Give every service the same random key, such as the output of 'openssl rand -hex 32'."));
        try {
            this.key = new SecretKeySpec(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)), "AES");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** @param pool of the workers that can reach it */
    public SealedEndpoint seal(Endpoint endpoint, @Nullable String pool) {
        String[] parts = encrypt(endpoint).split(":", 2);
        return new SealedEndpoint(parts[0], parts[1], pool);
    }

    public String encrypt(Object value) {
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        try {
            byte[] sealed = cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(Json.toBytes(value));
            return Base64.getEncoder().encodeToString(nonce) + ":"
                    + Base64.getEncoder().encodeToString(sealed);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Also resolves the endpoint's references, in this process's environment. */
    public Endpoint open(SealedEndpoint sealed) {
        return decrypt(sealed.nonce() + ":" + sealed.content(), Endpoint.class)
                .orElseThrow(() -> ErrorCode.INVALID_SETTING.exception(
                        "a worker cannot open the connection that job-service sealed",
                        "Give every service the same LAKEFERRY_SECRET_KEY."))
                .resolve();
    }

    /** Empty if it was encrypted under another key. */
    public <T> Optional<T> decrypt(String encrypted, Class<T> type) {
        String[] parts = encrypted.split(":", 2);
        try {
            Cipher cipher = cipher(Cipher.DECRYPT_MODE, Base64.getDecoder().decode(parts[0]));
            return Optional.of(Json.parse(cipher.doFinal(Base64.getDecoder().decode(parts[parts.length - 1])), type));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private Cipher cipher(int mode, byte[] nonce) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, nonce));
        return cipher;
    }
}
