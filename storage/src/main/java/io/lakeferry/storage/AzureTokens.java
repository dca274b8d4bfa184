package io.lakeferry.storage;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.Date;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.azurebfs.AbfsConfiguration;
import org.apache.hadoop.fs.azurebfs.extensions.CustomTokenProviderAdaptee;
import org.apache.hadoop.fs.azurebfs.oauth2.AccessTokenProvider;
import org.apache.hadoop.fs.azurebfs.oauth2.AzureADAuthenticator;
import org.apache.hadoop.fs.azurebfs.oauth2.ClientCredsTokenProvider;
import org.apache.hadoop.fs.azurebfs.oauth2.MsiTokenProvider;
import org.apache.hadoop.fs.azurebfs.oauth2.WorkloadIdentityTokenProvider;
import org.jspecify.annotations.Nullable;

/** Hands ABFS the tokens of a login. It is public because ABFS makes it by its name. */
public final class AzureTokens implements CustomTokenProviderAdaptee {
    private static final String REFUSED = "the login failed with ";
    private static final String UNREACHABLE = "no token could be had: ";
    private static final Pattern FAILURE = Pattern.compile("(" + REFUSED + "|" + UNREACHABLE + ").*");
    private static final Pattern ENTRA_CODE = Pattern.compile("AADSTS\\d+");

    private interface Supply {
        String token() throws IOException;
    }

    /** Carries the supply through ABFS, which passes its configuration on as it is. */
    private static final class Carrier extends Configuration {
        private final Supply supply;

        Carrier(Supply supply) {
            super(/* loadDefaults= */ false);
            this.supply = supply;
        }
    }

    private @Nullable Supply supply;

    /** A configuration that holds the login alone; no core-site.xml adds to it. */
    static Configuration configuration(AzureLogin login, String host) {
        if (login instanceof AzureLogin.AccountKey account) {
            return with(new Configuration(false), "SharedKey", "fs.azure.account.key." + host, account.key());
        }
        if (login instanceof AzureLogin.Sas sas) {
            return with(new Configuration(false), "SAS", "fs.azure.sas.fixed.token", sas.token());
        }
        return with(
                new Carrier(supply(login)),
                "Custom",
                "fs.azure.account.oauth.provider.type",
                AzureTokens.class.getName());
    }

    private static Configuration with(Configuration configuration, String type, String key, String value) {
        configuration.setClassLoader(AzureTokens.class.getClassLoader());
        configuration.set("fs.azure.account.auth.type", type);
        configuration.set(key, value);
        return configuration;
    }

    private static Supply supply(AzureLogin login) {
        if (login instanceof AzureLogin.Token fixed) {
            return fixed::token;
        }
        AccessTokenProvider provider;
        if (login instanceof AzureLogin.ServicePrincipal principal) {
            provider = new ClientCredsTokenProvider(
                    principal.authority() + principal.tenant() + "/oauth2/v2.0/token",
                    principal.client(),
                    principal.secret());
        } else if (login instanceof AzureLogin.WorkloadIdentity workload) {
            provider = new WorkloadIdentityTokenProvider(
                    workload.authority(), workload.tenant(), workload.client(), workload.tokenFile());
        } else {
            AzureLogin.ManagedIdentity managed = (AzureLogin.ManagedIdentity) login;
            provider = new MsiTokenProvider(managed.endpoint(), "", managed.client(), "");
        }
        return () -> provider.getToken().getAccessToken();
    }

    @Override
    public void initialize(Configuration configuration, String account) throws IOException {
        supply = ((Carrier) configuration).supply;
        try {
            // The providers need a retry policy, which ABFS sets only when it makes one of them itself.
            AzureADAuthenticator.init(new AbfsConfiguration(configuration, account));
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String getAccessToken() throws IOException {
        try {
            return requireNonNull(supply).token();
        } catch (AzureADAuthenticator.HttpException e) {
            String code = ENTRA_CODE
                    .matcher(String.valueOf(e.getMessage()))
                    .results()
                    .limit(1)
                    .map(found -> " " + found.group())
                    .collect(joining());
            throw new IOException(
                    (ObjectStore.isTransient(e.getHttpErrorCode()) ? UNREACHABLE : REFUSED)
                            + e.getHttpErrorCode()
                            + code,
                    e);
        } catch (IOException e) {
            throw new IOException(UNREACHABLE + ObjectStore.unreachable(e).getMessage(), e);
        }
    }

    /** ABFS passes on nothing but the text of a failure to get a token. */
    static Optional<IOException> failureIn(String path, String message) {
        return FAILURE.matcher(message)
                .results()
                .findFirst()
                .map(found -> found.group().startsWith(REFUSED)
                        ? new FileSystemException(path, null, found.group())
                        : new StoreUnreachableException(found.group()));
    }

    /** The providers keep their tokens, and know when to renew them. */
    @Override
    @SuppressWarnings("JavaUtilDate")
    public Date getExpiryTime() {
        return new Date(0);
    }
}
