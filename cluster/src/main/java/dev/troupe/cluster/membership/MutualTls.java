package dev.troupe.cluster.membership;

import dev.troupe.cluster.protocol.ProtocolVersion;
import dev.troupe.config.settings.HostPort;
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
 * Mutual TLS for Artery. Both sides must show a certificate of the cluster, and name the same {@link ProtocolVersion} as their
 * application protocol, so members of other versions exchange no message at all.
 *
 * <p>Host names are not checked: whoever holds the certificate is a member.
 */
public final class MutualTls implements SSLEngineProvider {
    static final String PROTOCOL = "TLSv1.3";

    private static final int KNOCK_MILLIS = 4000;

    /**
     * @param problem why no member of this cluster answered, or null if one did
     * @param refused whether that will stay so
     */
    record Answer(HostPort address, @Nullable String problem, boolean refused) {}

    private final Path folder;
    private final SSLContext context;
    private final String dialect;

    public MutualTls(Path folder, String dialect) {
        this.folder = folder;
        this.context = Certificates.load(folder);
        this.dialect = dialect;
    }

    /** Makes one handshake. Artery retries a refused one for ever and in silence, so this is how a user learns why. */
    Answer knock(HostPort address) {
        try (SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket()) {
            socket.setSSLParameters(parameters());
            socket.setSoTimeout(KNOCK_MILLIS);
            socket.connect(new InetSocketAddress(address.host(), address.port()), KNOCK_MILLIS);
            socket.startHandshake();
            return dialect.equals(socket.getApplicationProtocol())
                    ? new Answer(address, null, false)
                    : otherVersion(address);
        } catch (IOException e) {
            String message = String.valueOf(e.getMessage());
            if (e.getCause() instanceof CertificateException || message.matches(".*alert: \\w*certificate.*")) {
                return new Answer(
                        address,
                        "refused: the certificate in " + folder + " is not that of the cluster at " + address
                                + ". Copy that cluster's folder of certificates here.",
                        true);
            }
            return message.contains("no_application_protocol")
                    ? otherVersion(address)
                    : new Answer(
                            address,
                            "no node answers at " + address + " ("
                                    + (e instanceof UnknownHostException ? "unknown host" : Text.line(message, 120))
                                    + ")",
                            false);
        }
    }

    private Answer otherVersion(HostPort address) {
        return new Answer(
                address,
                "refused: the node at " + address + " runs a version of Troupe that is incompatible with this one ("
                        + dialect + "). Install the same version on every machine.",
                true);
    }

    private SSLParameters parameters() {
        SSLParameters parameters = context.getDefaultSSLParameters();
        parameters.setProtocols(new String[] {PROTOCOL});
        parameters.setApplicationProtocols(new String[] {dialect});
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
