package dev.troupe.cluster.membership;

import dev.troupe.support.text.HostPort;
import dev.troupe.support.text.Text;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import org.apache.pekko.remote.artery.tcp.SSLEngineProvider;
import org.jspecify.annotations.Nullable;

/**
 * Mutual TLS for Artery. Both sides must present a certificate of the cluster. They must also name the same protocol
 * version in the handshake, so members of different versions exchange no message at all.
 *
 * <p>Host names are not checked: whoever holds the certificate is a member.
 */
public final class MutualTls implements SSLEngineProvider {
    static final String PROTOCOL = "TLSv1.3";

    private static final int PROBE_MILLIS = 4000;

    /**
     * @param problem why no member of this cluster answered, or null if one did
     * @param refused whether the peer refused this member, so that trying again will not help
     */
    record ProbeResult(HostPort address, @Nullable String problem, boolean refused) {}

    private final Path folder;
    private final SSLContext context;
    private final String protocolVersion;

    public MutualTls(Path folder, String protocolVersion) {
        this.folder = folder;
        this.context = Certificates.load(folder);
        this.protocolVersion = protocolVersion;
    }

    /**
     * Tries one handshake. Artery would retry a refused handshake silently and for ever, so this is how a user learns
     * the cause.
     */
    ProbeResult probe(HostPort address) {
        try (SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket()) {
            socket.setSSLParameters(parameters());
            socket.setSoTimeout(PROBE_MILLIS);
            socket.connect(new InetSocketAddress(address.host(), address.port()), PROBE_MILLIS);
            socket.startHandshake();
            return protocolVersion.equals(socket.getApplicationProtocol())
                    ? new ProbeResult(address, null, false)
                    : otherVersion(address);
        } catch (IOException e) {
            String message = String.valueOf(e.getMessage());
            if (e.getCause() instanceof CertificateException || message.matches(".*alert: \\w*certificate.*")) {
                return new ProbeResult(
                        address,
                        "refused: the certificate in " + folder + " is not that of the cluster at " + address
                                + ". Copy that cluster's folder of certificates here.",
                        true);
            }
            return message.contains("no_application_protocol")
                    ? otherVersion(address)
                    : new ProbeResult(
                            address,
                            "no node answers at " + address + " ("
                                    + (e instanceof UnknownHostException ? "unknown host" : Text.line(message, 120))
                                    + ")",
                            false);
        }
    }

    private ProbeResult otherVersion(HostPort address) {
        return new ProbeResult(
                address,
                "refused: the node at " + address + " runs a version of Troupe that is incompatible with this one ("
                        + protocolVersion + "). Install the same version on every machine.",
                true);
    }

    private SSLParameters parameters() {
        SSLParameters parameters = context.getDefaultSSLParameters();
        parameters.setProtocols(new String[] {PROTOCOL});
        parameters.setApplicationProtocols(new String[] {protocolVersion});
        parameters.setNeedClientAuth(true);
        return parameters;
    }

    private SSLEngine engine(String host, int port, boolean client) {
        SSLEngine engine = context.createSSLEngine(host, port);
        engine.setUseClientMode(client);
        engine.setSSLParameters(parameters());
        return engine;
    }

    @Override
    public SSLEngine createServerSSLEngine(String host, int port) {
        return engine(host, port, false);
    }

    @Override
    public SSLEngine createClientSSLEngine(String host, int port) {
        return engine(host, port, true);
    }

    @Override
    public scala.Option<Throwable> verifyClientSession(String host, SSLSession session) {
        return scala.Option.empty();
    }

    @Override
    public scala.Option<Throwable> verifyServerSession(String host, SSLSession session) {
        return scala.Option.empty();
    }
}
