package dev.troupe.cluster.membership;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.troupe.support.io.ByteOrderMarks;
import dev.troupe.support.io.Folders;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.shell.Sandbox;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/**
 * Creates and loads a cluster's PEM files: the certificate of the authority that members trust, and the certificate and
 * key that each member presents.
 */
public final class Certificates {
    static final String AUTHORITY = "ca.pem";
    static final String MEMBER = "member.pem";
    static final String KEY = Sandbox.CLUSTER_KEY;

    private static final int VALID_DAYS = 3650;
    private static final int MAX_FILE_BYTES = 1 << 20;
    private static final Pattern PEM_KEY =
            Pattern.compile("-----BEGIN PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END PRIVATE KEY-----");
    private static final Pattern PEM_CERTIFICATE =
            Pattern.compile("-----BEGIN CERTIFICATE-----([A-Za-z0-9+/=\\s]+)-----END CERTIFICATE-----");

    private Certificates() {}

    /** Makes a new cluster's files. The authority's own key is thrown away, so nobody can sign another member. */
    public static List<Path> create(Path folder) throws IOException, InterruptedException {
        List<Path> files =
                Stream.of(AUTHORITY, MEMBER, KEY).map(folder::resolve).toList();
        if (files.stream().anyMatch(file -> Files.exists(file, NOFOLLOW_LINKS))) {
            throw new UserError(folder + " already holds a cluster's certificates, and new ones would lock its members"
                    + " out. Name another folder.");
        }
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new UserError(folder + " is a file. Name a folder for the certificates.");
        }
        Files.createDirectories(folder);
        Path scratch = Files.createTempDirectory(folder, ".new-");
        try {
            Path store = scratch.resolve("keys.p12");
            // The store exists only briefly, in a private folder. Its password protects nothing, but keytool requires
            // one.
            String password = "unguarded";
            keytool(
                    store,
                    password,
                    "-alias",
                    "ca",
                    "-dname",
                    "CN=Troupe cluster " + UUID.randomUUID(),
                    "-ext",
                    "bc:c");
            keytool(store, password, "-alias", "member", "-dname", "CN=Troupe member", "-signer", "ca");
            KeyStore keys = KeyStore.getInstance(store.toFile(), password.toCharArray());
            Files.createFile(
                    files.get(2), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            write(
                    files.get(2),
                    "PRIVATE KEY",
                    keys.getKey("member", password.toCharArray()).getEncoded());
            write(files.get(1), "CERTIFICATE", keys.getCertificate("member").getEncoded());
            write(files.get(0), "CERTIFICATE", keys.getCertificate("ca").getEncoded());
            return files;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        } finally {
            Folders.delete(scratch);
        }
    }

    /** The JDK can sign a certificate only through this program. */
    private static void keytool(Path store, String password, String... arguments)
            throws IOException, InterruptedException {
        Path program = Path.of(System.getProperty("java.home"), "bin", "keytool");
        if (!Files.isExecutable(program)) {
            throw new UserError("cannot find " + program + ", which makes the certificates. Run this with a full JDK.");
        }
        List<String> command = new ArrayList<>(List.of(program.toString(), "-J-XX:TieredStopAtLevel=1", "-genkeypair"));
        command.addAll(List.of(
                "-keystore", store.toString(), "-storepass", password, "-keyalg", "EC", "-groupname", "secp256r1"));
        // Start the validity a day early, so that a machine whose clock is behind accepts the certificate too.
        command.addAll(List.of("-startdate", "-1d", "-validity", Integer.toString(VALID_DAYS)));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new UserError("keytool could not make a certificate: " + Text.line(output, 400));
        }
    }

    private static void write(Path file, String label, byte[] content) throws IOException {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        Files.writeString(file, "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n");
    }

    /** @throws UserError if a file is missing or damaged, or if the three do not belong together */
    static SSLContext load(Path folder) {
        try {
            X509Certificate[] chain = certificates(folder.resolve(MEMBER));
            char[] password = {};
            KeyStore own = emptyStore();
            own.setKeyEntry("member", key(folder.resolve(KEY), chain[0]), password, chain);
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(own, password);

            KeyStore trusted = emptyStore();
            for (X509Certificate authority : certificates(folder.resolve(AUTHORITY))) {
                trusted.setCertificateEntry("ca" + trusted.size(), authority);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            checkTrusted(folder, chain, (X509TrustManager) trust.getTrustManagers()[0]);

            SSLContext context = SSLContext.getInstance(MutualTls.PROTOCOL);
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw new UserError(
                    "cannot use the certificates in " + folder + " (" + e.getMessage()
                            + "). Copy the cluster's folder again.",
                    e);
        }
    }

    private static void checkTrusted(Path folder, X509Certificate[] chain, X509TrustManager trust) {
        Instant now = Instant.now();
        Instant from = chain[0].getNotBefore().toInstant();
        Instant until = chain[0].getNotAfter().toInstant();
        if (now.isBefore(from) || now.isAfter(until)) {
            throw new UserError("the certificate " + folder.resolve(MEMBER) + " is valid from " + from + " to " + until
                    + ". Check this machine's clock, or make new ones with: troupe cluster init DIR");
        }
        try {
            trust.checkClientTrusted(chain, chain[0].getPublicKey().getAlgorithm());
        } catch (CertificateException e) {
            throw new UserError(
                    "the certificate " + folder.resolve(MEMBER) + " was not issued to members by the " + AUTHORITY
                            + " beside it. Copy all files from one cluster's folder.",
                    e);
        }
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }

    private static X509Certificate[] certificates(Path file) throws GeneralSecurityException, IOException {
        List<X509Certificate> found = new ArrayList<>();
        for (byte[] block : blocks(file, PEM_CERTIFICATE, "PEM certificate")) {
            found.add((X509Certificate)
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(block)));
        }
        return found.toArray(X509Certificate[]::new);
    }

    private static PrivateKey key(Path file, X509Certificate certificate) throws GeneralSecurityException, IOException {
        String algorithm = certificate.getPublicKey().getAlgorithm();
        PrivateKey key = KeyFactory.getInstance(algorithm)
                .generatePrivate(new PKCS8EncodedKeySpec(
                        blocks(file, PEM_KEY, "unencrypted PKCS #8 key").get(0)));
        Signature signature = Signature.getInstance(
                switch (algorithm) {
                    case "EC" -> "SHA256withECDSA";
                    case "RSA" -> "SHA256withRSA";
                    default -> algorithm;
                });
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(certificate.getPublicKey());
        if (!signature.verify(signed)) {
            throw new UserError(
                    file + " is not the key of the certificate beside it. Copy all files from one cluster's folder.");
        }
        return key;
    }

    private static List<byte[]> blocks(Path file, Pattern block, String what) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new UserError(
                    "there is no " + file + ". Copy the cluster's folder of certificates here, or make a new"
                            + " cluster with: troupe cluster init DIR");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES);
            List<byte[]> found = block.matcher(new String(bytes, ByteOrderMarks.charsetOf(bytes)))
                    .results()
                    .map(match -> Base64.getMimeDecoder().decode(match.group(1)))
                    .toList();
            if (found.isEmpty()) {
                throw new UserError(file + " holds no " + what
                        + ". Copy the cluster's folder of certificates again, or save the file as UTF-8.");
            }
            return found;
        }
    }
}
