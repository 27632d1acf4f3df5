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
                "AUTH_HEADER=Bearer %s",
                "password: >-\n  %s\n",
                "a: 1\n---\ntoken: !vault |\n  %s\n  short\n",
                "api_keys:\n  - %s\nother:\n  - a-long-plain-value\n",
                "env:\n- name: DB_PASSWORD\n  value: %s\n- name: HOST\n  value: a-long-plain-value\n",
                "passwords: &all\n  admin: %s\n  again: *all\n  user: somebody-with-a-long-name\n",
                "{\n\t\"tokens\": [\"%s\"]}",
                "{\"password\":\n \"%s\"}",
                "{\"secret\": {\"value\": \"%s\"}}",
                "[app]\napi_keys = [\n  \"short\", # old\n  \"%s\",\n]\nname = \"a-long-plain-value\"",
                "Authorization: Bearer %s"
            })
    void aValueBesideASecretNameIsFoundInEachFormat(String format) {
        assertThat(SecretValues.in("settings", format.replace("%s", VALUE))).containsExactly(VALUE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PASSWORD_HASHER=Argon2PasswordHasher",
                "AUTH_BACKEND=accounts.backends.Ldap",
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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SECRET_KEY = \"%s\"",
                "PASSWORD: str = '%s'",
                "SECRET_KEY = (\n    b'%s'\n)",
                "token = read_the_token_file(path)\nkey = 'customer-identifier'\napi_key = \"\"\"%s\"\"\""
            })
    void inCodeOnlyAStringIsASecret(String format) {
        assertThat(SecretValues.in("local.py", format.replace("%s", VALUE))).containsExactly(VALUE);
    }

    @Test
    void propertiesAreParsedAndEachKeyOfAListCounts() {
        assertThat(SecretValues.in("gradle.properties", "ossrhPassword " + VALUE))
                .containsExactly(VALUE);
        assertThat(SecretValues.in(".env", "API_KEYS=" + VALUE + ",made-up-value-0002"))
                .contains(VALUE, "made-up-value-0002");
    }
}
