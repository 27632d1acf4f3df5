package dev.troupe.cluster.membership;

import static java.util.stream.Collectors.joining;

import dev.troupe.support.io.Folders;
import dev.troupe.support.text.HostPort;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The addresses through which a member can find its cluster: those that it was given, and those of nodes that it has
 * seen.
 */
public final class SeedNodes {
    private static final Logger LOG = LoggerFactory.getLogger(SeedNodes.class);

    static final int MAX_REMEMBERED = 64;

    private final List<HostPort> given;
    private final Set<HostPort> known = new LinkedHashSet<>();
    private final @Nullable Path file;

    /** @param file stores the known nodes for the next start, so that a restarted first node finds the others */
    public SeedNodes(List<HostPort> given, Collection<HostPort> knownBefore, @Nullable Path file) {
        this.given = given;
        this.file = file;
        known.addAll(knownBefore);
        try {
            if (file != null && Files.exists(file)) {
                Files.readAllLines(file).forEach(line -> known.add(HostPort.parse(line)));
            }
        } catch (IOException | UserError damaged) {
            // The file is only a hint, and will be written again.
        }
    }

    List<HostPort> given() {
        return given;
    }

    List<HostPort> all() {
        return Stream.concat(given.stream(), known.stream()).distinct().toList();
    }

    void remember(Collection<HostPort> nodes) {
        if (!known.addAll(nodes)) {
            return;
        }
        List<HostPort> absent =
                known.stream().filter(node -> !nodes.contains(node)).toList();
        absent.stream().limit(Math.max(0, known.size() - MAX_REMEMBERED)).forEach(known::remove);
        try {
            if (file != null) {
                Folders.publish(file, known.stream().map(node -> node + "\n").collect(joining()));
            }
        } catch (UncheckedIOException e) {
            // The file is only a hint, and this process still knows the nodes.
            LOG.warn("The list of known nodes could not be saved.", e);
        }
    }

    /**
     * Resolves a host name to an IP address, because Pekko compares addresses as text. An unknown name stays as it is.
     */
    static HostPort resolved(HostPort address) {
        try {
            return new HostPort(InetAddress.getByName(address.host()).getHostAddress(), address.port());
        } catch (UnknownHostException e) {
            return address;
        }
    }

    /** @throws UserError unless the others could reach this machine there, and the port is free */
    static HostPort checkListen(HostPort listen) {
        try (ServerSocket socket = new ServerSocket()) {
            InetAddress host = InetAddress.getByName(listen.host());
            if (host.isAnyLocalAddress()) {
                throw new UserError("--listen " + listen
                        + " names no machine. Give the address at which the others reach this one.");
            }
            socket.bind(new InetSocketAddress(host, listen.port()));
            return new HostPort(host.getHostAddress(), listen.port());
        } catch (IOException e) {
            throw new UserError(
                    "cannot listen on " + listen + " (" + e.getMessage()
                            + "). Give --listen an address of this machine and a free port.",
                    e);
        }
    }

    /**
     * Returns the local address from which this machine reaches another, with port 0 for any port. It sends nothing.
     */
    static HostPort localAddressFor(HostPort other) {
        try (DatagramSocket socket = new DatagramSocket()) {
            socket.connect(new InetSocketAddress(other.host(), other.port()));
            return new HostPort(socket.getLocalAddress().getHostAddress(), 0);
        } catch (IOException e) {
            throw new UserError(
                    "cannot tell which address of this machine reaches " + other + ". Give it as --listen HOST:PORT.",
                    e);
        }
    }
}
