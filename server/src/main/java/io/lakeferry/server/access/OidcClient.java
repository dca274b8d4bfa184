package io.lakeferry.server.access;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSKeySelector;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponse;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponseParser;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import io.lakeferry.core.error.ErrorCode;
import io.lakeferry.core.error.LakeferryException;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Speaks OpenID Connect: the code flow with PKCE for people, and signed access tokens for programs. */
final class OidcClient {
    /** What a browser must bring back from the provider. */
    record Attempt(String state, String nonce, String verifier) {
        static Attempt fresh() {
            return new Attempt(new State().getValue(), new Nonce().getValue(), new CodeVerifier().getValue());
        }
    }

    private static final int TIMEOUT_MS = 10_000;
    private static final int MAX_KEY_SET_BYTES = 1 << 20;

    private final AccessSettings settings;
    private final OIDCProviderMetadata provider;
    private final ClientID client;
    private final URI callback;
    private final IDTokenValidator idTokens;
    private final DefaultJWTProcessor<SecurityContext> accessTokens = new DefaultJWTProcessor<>();

    private OidcClient(AccessSettings settings, OIDCProviderMetadata provider) throws IOException {
        this.settings = settings;
        this.provider = provider;
        this.client = new ClientID(settings.oidcClientId().orElseThrow());
        this.callback = URI.create(settings.url().replaceFirst("/$", "") + "/sign-in/callback");
        JWSKeySelector<SecurityContext> keys = new JWSVerificationKeySelector<>(
                Set.copyOf(JWSAlgorithm.Family.SIGNATURE),
                JWKSourceBuilder.create(
                                provider.getJWKSetURI().toURL(),
                                new DefaultResourceRetriever(TIMEOUT_MS, TIMEOUT_MS, MAX_KEY_SET_BYTES))
                        .build());
        this.idTokens = new IDTokenValidator(provider.getIssuer(), client, keys, null);
        accessTokens.setJWSKeySelector(keys);
        accessTokens.setJWSTypeVerifier(
                new DefaultJOSEObjectTypeVerifier<>(JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), null));
        accessTokens.setJWTClaimsSetVerifier(new DefaultJWTClaimsVerifier<>(
                settings.oidcAudience().orElse(client.getValue()),
                new JWTClaimsSet.Builder()
                        .issuer(provider.getIssuer().getValue())
                        .build(),
                Set.of("sub", "exp")));
    }

    static OidcClient discover(AccessSettings settings) {
        try {
            return new OidcClient(
                    settings,
                    OIDCProviderMetadata.resolve(
                            new Issuer(settings.oidcIssuer().orElseThrow()), TIMEOUT_MS, TIMEOUT_MS));
        } catch (GeneralException | IOException e) {
            throw unusable(e);
        }
    }

    URI authorizationUri(Attempt attempt) {
        return new AuthenticationRequest.Builder(
                        ResponseType.CODE, new Scope("openid", "profile", "email"), client, callback)
                .endpointURI(provider.getAuthorizationEndpointURI())
                .state(new State(attempt.state()))
                .nonce(new Nonce(attempt.nonce()))
                .codeChallenge(new CodeVerifier(attempt.verifier()), CodeChallengeMethod.S256)
                .build()
                .toURI();
    }

    Caller redeem(String code, Attempt attempt) {
        AuthorizationCodeGrant grant =
                new AuthorizationCodeGrant(new AuthorizationCode(code), callback, new CodeVerifier(attempt.verifier()));
        URI endpoint = provider.getTokenEndpointURI();
        HTTPRequest request = settings.oidcClientSecret()
                .map(secret ->
                        new TokenRequest.Builder(endpoint, new ClientSecretBasic(client, new Secret(secret)), grant))
                .orElseGet(() -> new TokenRequest.Builder(endpoint, client, grant))
                .build()
                .toHTTPRequest();
        request.setConnectTimeout(TIMEOUT_MS);
        request.setReadTimeout(TIMEOUT_MS);
        try {
            TokenResponse response = OIDCTokenResponseParser.parse(request.send());
            if (!(response instanceof OIDCTokenResponse tokens)
                    || tokens.getOIDCTokens().getIDToken() == null) {
                throw new BadJOSEException(
                        response.indicatesSuccess()
                                ? "no ID token"
                                : response.toErrorResponse().getErrorObject().getCode());
            }
            return caller(idTokens.validate(tokens.getOIDCTokens().getIDToken(), new Nonce(attempt.nonce()))
                    .toJWTClaimsSet());
        } catch (BadJOSEException e) {
            throw ErrorCode.NOT_SIGNED_IN.exception(
                    "the identity provider's answer is not valid: " + e.getMessage(),
                    "Sign in again; if that fails, check the client's id and secret.");
        } catch (GeneralException | JOSEException | IOException e) {
            throw unusable(e);
        }
    }

    Optional<Caller> callerOf(String accessToken) {
        try {
            return Optional.of(caller(accessTokens.process(accessToken, null)));
        } catch (ParseException | BadJOSEException | JOSEException e) {
            return Optional.empty();
        }
    }

    private Caller caller(JWTClaimsSet claims) {
        Object claim = claims.getClaim(settings.oidcRolesClaim());
        if (claim == null) {
            claim = claims.getClaims();
            for (String part : settings.oidcRolesClaim().split("\\.", -1)) {
                claim = claim instanceof Map<?, ?> nested ? nested.get(part) : null;
            }
        }
        List<?> held = claim instanceof List<?> list ? list : Collections.singletonList(claim);
        AccessRole role = Map.of(
                        AccessRole.VIEWER,
                        settings.oidcViewers(),
                        AccessRole.OPERATOR,
                        settings.oidcOperators(),
                        AccessRole.ADMIN,
                        settings.oidcAdmins())
                .entrySet()
                .stream()
                .filter(entry -> entry.getValue().stream().anyMatch(held::contains))
                .map(Map.Entry::getKey)
                .max(Comparator.naturalOrder())
                .orElseThrow(() -> ErrorCode.NOT_ALLOWED.exception(
                        "the claim '" + settings.oidcRolesClaim() + "' grants you no role in Lakeferry",
                        "Ask for one, such as " + settings.oidcViewers().get(0) + "."));
        Object name = Stream.of("preferred_username", "email", "sub")
                .map(claims::getClaim)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
        return new Caller(name.toString(), role, null);
    }

    private static LakeferryException unusable(Exception failure) {
        return ErrorCode.SERVER_UNAVAILABLE.exception(
                "cannot use the identity provider: " + failure.getMessage(),
                "Check LAKEFERRY_ACCESS_OIDC_ISSUER, or try again later.");
    }
}
