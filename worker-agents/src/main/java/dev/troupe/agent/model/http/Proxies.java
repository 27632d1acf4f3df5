package dev.troupe.agent.model.http;

import dev.troupe.support.text.HostPort;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Chooses a proxy from the usual variables, in either case. Loopback is never proxied. */
final class Proxies extends ProxySelector {
    private static final Pattern LOOPBACK =
            Pattern.compile("(.+\\.)?localhost\\.?|127(\\.\\d{1,3}){3}|0\\.0\\.0\\.0|[0:]*:0*1");
    private static final Pattern IPV4 = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,3}(?:\\.\\d{1,3}){3})/([12]?\\d|3[0-2])");

    private final Map<String, String> environment;

    Proxies(Map<String, String> environment) {
        this.environment = Map.copyOf(environment);
    }

    @Override
    public List<Proxy> select(URI target) {
        URI proxy = proxyFor(target);
        if (proxy == null) {
            return List.of(Proxy.NO_PROXY);
        }
        return List.of(new Proxy(Proxy.Type.HTTP, new InetSocketAddress(proxy.getHost(), port(proxy))));
    }

    @Override
    public void connectFailed(URI target, SocketAddress proxy, IOException cause) {}

    /** @throws UserError if the variable that applies names no HTTP proxy */
    @Nullable
    URI proxyFor(URI target) {
        String name = target.getScheme() + "_proxy";
        if (variable(name).isEmpty()) {
            name = "all_proxy";
        }
        String value = variable(name);
        if (value.isEmpty() || isExempt(target)) {
            return null;
        }
        // The value is not repeated, since it may hold a password.
        String problem = name.toUpperCase(Locale.ROOT) + " does not name an HTTP proxy. Write it as http://HOST:PORT,"
                + " or add " + target.getHost() + " to NO_PROXY. SOCKS and TLS proxies are not supported.";
        try {
            URI proxy = new URI(value.contains("://") ? value : "http://" + value);
            if (!"http".equalsIgnoreCase(proxy.getScheme())
                    || proxy.getHost() == null
                    || proxy.getPort() > HostPort.MAX_PORT) {
                throw new UserError(problem);
            }
            return proxy;
        } catch (URISyntaxException e) {
            throw new UserError(problem);
        }
    }

    private boolean isExempt(URI target) {
        String host = target.getHost().toLowerCase(Locale.ROOT).replace("[", "").replace("]", "");
        if (LOOPBACK.matcher(host).matches()) {
            return true;
        }
        String hostAndPort = host + ":" + port(target);
        for (String entry : variable("no_proxy").toLowerCase(Locale.ROOT).split("[,\\s]+")) {
            String name = entry.replaceAll("^\\*?\\.|[\\[\\]]", "");
            if (entry.equals("*") || isWithin(host, name) || isWithin(hostAndPort, name) || isInRange(host, name)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isWithin(String host, String domain) {
        return !domain.isEmpty() && (host.equals(domain) || host.endsWith("." + domain));
    }

    private static boolean isInRange(String host, String entry) {
        Matcher range = RANGE.matcher(entry);
        return range.matches()
                && IPV4.matcher(host).matches()
                && (bits(host) ^ bits(range.group(1))) >> (32 - Integer.parseInt(range.group(2))) == 0;
    }

    private static long bits(String address) {
        return Arrays.stream(address.split("\\.")).mapToLong(Long::parseLong).reduce(0, (high, low) -> high << 8 | low);
    }

    private static int port(URI uri) {
        if (uri.getPort() >= 0) {
            return uri.getPort();
        }
        return "https".equals(uri.getScheme()) ? 443 : 80;
    }

    private String variable(String lowerCaseName) {
        String value = environment.getOrDefault(lowerCaseName, "").strip();
        return value.isEmpty()
                ? environment
                        .getOrDefault(lowerCaseName.toUpperCase(Locale.ROOT), "")
                        .strip()
                : value;
    }
}
