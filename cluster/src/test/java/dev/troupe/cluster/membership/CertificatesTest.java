package dev.troupe.cluster.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.cluster.protocol.ProtocolVersion;
import dev.troupe.support.io.Folders;
import dev.troupe.support.text.HostPort;
import dev.troupe.support.text.UserError;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apache.pekko.actor.typed.ActorSystem;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CertificatesTest {
    private Path one;
    private Path other;

    @BeforeAll
    void makeTwoClusters(@TempDir Path folder) throws Exception {
        one = folder.resolve("one");
        other = folder.resolve("other");
        Certificates.create(one);
        Certificates.create(other);
    }

    @Test
    void onlyItsOwnerCanReadTheKeyAndNothingElseIsLeft() throws IOException {
        assertThat(Folders.list(one))
                .extracting(file -> file.getFileName().toString())
                .containsExactly("ca.pem", "member-key.pem", "member.pem");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(one.resolve(Certificates.KEY))))
                .isEqualTo("rw-------");
    }

    @ParameterizedTest
    @CsvSource({"ca.pem, was not issued", "member-key.pem, is not the key", "member.pem, is not the key"})
    void aFileOfAnotherClusterIsNamed(String name, String complaint, @TempDir Path mixed) {
        Folders.copy(one, mixed);
        Folders.copy(other.resolve(name), mixed.resolve(name));

        assertThatThrownBy(() -> Certificates.load(mixed))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(complaint);
    }

    @Test
    void aFileThatWasCutShortIsNamed(@TempDir Path cut) throws IOException {
        Folders.copy(one, cut);
        Files.writeString(
                cut.resolve("ca.pem"), Files.readString(one.resolve("ca.pem")).substring(0, 200));

        assertThatThrownBy(() -> Certificates.load(cut)).hasMessageContaining("ca.pem holds no PEM certificate");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void filesThatAnEditorSavedStillLoad(String encoding, @TempDir Path saved) throws IOException {
        for (Path file : Folders.list(one)) {
            Files.writeString(
                    saved.resolve(file.getFileName()),
                    "\uFEFF" + Files.readString(file).strip().replace("\n", "\r\n"),
                    Charset.forName(encoding));
        }

        assertThat(Certificates.load(saved).getProtocol()).isEqualTo(MutualTls.PROTOCOL);
    }

    @Test
    void aMemberTakesOnlyItsOwnClustersCertificateAndVersion() throws IOException {
        MutualTls own = new MutualTls(one, ProtocolVersion.current());
        ActorSystem<Void> member = ClusterSystem.start(new HostPort("127.0.0.1", 0), "NODE", own);
        try {
            HostPort address = ClusterSystem.of(member.address());

            assertThat(own.probe(address).problem()).isNull();
            assertThat(new MutualTls(other, ProtocolVersion.current())
                            .probe(address)
                            .problem())
                    .contains("refused: the certificate");
            assertThat(new MutualTls(one, "troupe/9.9").probe(address).problem())
                    .contains("refused", "incompatible", "troupe/9.9");
            assertThatThrownBy(() -> speakWithNoCertificate(address)).hasMessageContaining("certificate");
            assertThat(member.settings().config().getBoolean("pekko.actor.allow-java-serialization"))
                    .isFalse();
        } finally {
            member.terminate();
            member.getWhenTerminated().toCompletableFuture().join();
        }
    }

    /** This client trusts the member, so only the member's own check can refuse the connection. */
    private void speakWithNoCertificate(HostPort address) throws Exception {
        KeyStore trusted = KeyStore.getInstance("JKS");
        trusted.load(null, null);
        trusted.setCertificateEntry(
                "ca",
                CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(Files.readAllBytes(one.resolve("ca.pem")))));
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance(MutualTls.PROTOCOL);
        context.init(null, trust.getTrustManagers(), null);
        try (Socket socket = context.getSocketFactory().createSocket(address.host(), address.port())) {
            socket.setSoTimeout(60_000);
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        }
    }
}
