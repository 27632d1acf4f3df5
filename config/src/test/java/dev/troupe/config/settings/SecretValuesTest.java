package dev.troupe.config.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretValuesTest {
    private static final String VALUE = "made-up-value-0001";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DB_PASSWORD=%s\r\nPORT=8080",
                "export GH_TOKEN='%s' # mine",
                "STRIPE_SECRET=%s # mine",
                "# OLD_TOKEN=%s",
                "DATABASE_URL=postgres://app:%s@db/app",
                "//registry.example.invalid/:_authToken=%s",
                "\"//registry.example.invalid/:_authToken\" \"%s\"",
                "signing.password = %s",
                "db:\n  password: %s\n",
                "{\"auth\": {\"clientSecret\":\"%s\",\"user\":\"somebody-with-a-long-name\"}}",
                "<server><id>a-long-server-name</id><password>\n %s\n</password></server>",
                "<passphrase><![CDATA[%s]]></passphrase>",
                "<property><name>Private-Token</name>\n<value>%s</value></property>",
                "<add key=\"ClearTextPassword\" value=\"%s\" />",
                "define('DB_PASSWORD', '%s');",
                "machine example.invalid login me password %s",
                "Authorization: Bearer %s"
            })
    void aValueBesideASecretNameIsFoundInEachFormat(String format) {
        assertThat(SecretValues.in("settings", format.replace("%s", VALUE))).containsExactly(VALUE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PORT=a-long-plain-value",
                "DB_PASSWORD=postgres",
                "_authToken=${SOME_NPM_TOKEN}",
                "<password>${env.DEPLOY_PASSWORD}</password>",
                "AUTH_URL=https://login.example.invalid/oauth",
                "SECRET_FILE=/run/secrets/application",
                "sort_key: customer_identifier",
                "{\"key\": \"customer_identifier\"}",
                "# Password: ask the team for this one"
            })
    void whatOnlyLooksSecretIsLeftAlone(String text) {
        assertThat(SecretValues.in("settings", text)).isEmpty();
    }

    @Test
    void aPrivateKeyCountsLineByLineAndABareWordByItsFilesName() {
        String key =
                "-----BEGIN PRIVATE KEY-----\nbWFkZSB1cCBsaW5lIG9uZQ\nbWFkZSB1cCBsaW5lIHR3bw==\n-----END PRIVATE KEY-----\n";

        assertThat(SecretValues.in("a.json", "{\"private_key\": \"" + key.replace("\n", "\\n") + "\"}"))
                .isEqualTo(SecretValues.in("a.pem", key))
                .containsExactly("bWFkZSB1cCBsaW5lIG9uZQ", "bWFkZSB1cCBsaW5lIHR3bw==");
        assertThat(SecretValues.in("master.key", VALUE + "\n")).containsExactly(VALUE);
        assertThat(SecretValues.in("VERSION", VALUE + "\n")).isEmpty();
    }

    @Test
    void aSecretIsRedactedInJsonAndOnBothSidesOfACut() {
        Secrets secrets = new Secrets(Map.of(), List.of());
        secrets.add(List.of(VALUE, "with-a-\"-inside"));

        assertThat(secrets.redact("a made-up-val… b …value-0001 c… \"with-a-\\\"-inside\""))
                .isEqualTo("a [redacted]… b …[redacted] c… \"[redacted]\"");
    }
}
