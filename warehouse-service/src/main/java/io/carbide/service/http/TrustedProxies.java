package io.carbide.service.http;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.net.InetAddresses;
import jakarta.servlet.http.HttpServletRequest;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.ForwardedRequestCustomizer;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.HostPort;
import org.eclipse.jetty.util.InetAddressPattern;

/**
 * Takes a request's scheme, host and client address from its forwarded headers, if a configured proxy has sent it.
 *
 * <p>Jetty would believe anybody, and the first address of a list, which the client itself can write. So it is shown only
 * the last entry that is no proxy's, which a proxy must have added.
 */
public final class TrustedProxies implements HttpConfiguration.Customizer {
    public static final String SETTING = "server.proxies";

    private static final String DIRECT_HOST = TrustedProxies.class.getName() + ".host";
    private static final Pattern FOR = Pattern.compile("(?i)(?:^|;)\\s*for=\"?([^\";]*)");

    private final List<InetAddressPattern> networks;
    private final ForwardedRequestCustomizer jetty = new ForwardedRequestCustomizer();

    TrustedProxies(List<String> proxies) {
        networks = proxies.stream().map(TrustedProxies::networkOf).toList();
        // Few proxies know these, and the others would pass a client's on.
        jetty.setForwardedServerHeader(null);
        jetty.setForwardedHttpsHeader(null);
        jetty.setForwardedCipherSuiteHeader(null);
        jetty.setForwardedSslSessionIdHeader(null);
    }

    /** Refuses a host's name, which could come to stand for another machine. */
    public static InetAddressPattern networkOf(String proxy) {
        try {
            InetAddresses.forString(StringUtils.substringBefore(proxy, '/'));
            return InetAddressPattern.from(proxy);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    SETTING + " takes addresses and networks, such as 10.0.0.5 and 10.1.0.0/16, but has " + proxy, e);
        }
    }

    /** The name under which the sender of the request reached this server, whatever it has forwarded. */
    static String directHostOf(HttpServletRequest request) {
        return request.getAttribute(DIRECT_HOST) instanceof String host ? host : request.getServerName();
    }

    @Override
    public Request customize(Request request, HttpFields.Mutable responseHeaders) {
        if (!(request.getConnectionMetaData().getRemoteSocketAddress() instanceof InetSocketAddress peer)
                || !isProxy(peer.getAddress())) {
            return request;
        }
        request.setAttribute(DIRECT_HOST, Request.getServerName(request));
        HttpFields.Mutable headers = HttpFields.build(request.getHeaders());
        Optional<String> listed = keepClientsEntry(headers, HttpHeader.X_FORWARDED_FOR, UnaryOperator.identity());
        Optional<String> standard = keepClientsEntry(headers, HttpHeader.FORWARDED, TrustedProxies::nodeOf);
        // A proxy that writes one of them passes the other on, and there is no telling which.
        if (listed.isPresent() && standard.isPresent() && !listed.equals(standard)) {
            throw badRequest("Forwarded and X-Forwarded-For name different clients");
        }
        return jetty.customize(
                new Request.Wrapper(request) {
                    @Override
                    public HttpFields getHeaders() {
                        return headers;
                    }
                },
                responseHeaders);
    }

    /** Cuts the header down to the client's entry, and gives the address in that. */
    private Optional<String> keepClientsEntry(
            HttpFields.Mutable headers, HttpHeader header, UnaryOperator<String> nodeOf) {
        // Quotes are not heeded: no right value has a comma, and an open one would swallow what the proxy has added.
        List<String> entries = Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToList(String.join(",", headers.getValuesList(header)));
        headers.remove(header);
        String address = "";
        for (String entry : Lists.reverse(entries)) {
            headers.put(header, entry);
            address = addressOf(nodeOf.apply(entry), header);
            if (!InetAddresses.isUriInetAddress(address) || !isProxy(InetAddresses.forUriString(address))) {
                break;
            }
        }
        return address.isEmpty() ? Optional.empty() : Optional.of(address);
    }

    private static String nodeOf(String element) {
        Matcher node = FOR.matcher(element);
        return node.find() ? node.group(1) : "";
    }

    private static String addressOf(String node, HttpHeader header) {
        try {
            return new HostPort(node).getHost();
        } catch (IllegalArgumentException e) {
            throw badRequest(header + " holds something that is no address");
        }
    }

    private boolean isProxy(InetAddress address) {
        return networks.stream().anyMatch(network -> network.test(address));
    }

    private static RuntimeException badRequest(String reason) {
        return new HttpException.RuntimeException(HttpStatus.BAD_REQUEST_400, reason);
    }
}
