package dev.tutti.runtime.job;

import dev.tutti.ConfigurationException;
import dev.tutti.base.stack.PluginModule;
import dev.tutti.mca.Parameters;
import dev.tutti.mca.config.Configuration;
import dev.tutti.mca.config.InstalledComponent;
import dev.tutti.mca.context.ContextLoader;
import dev.tutti.runtime.bootstrap.AddressExchange;
import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.bootstrap.HostLayout;
import dev.tutti.runtime.config.JobParameters;
import dev.tutti.runtime.group.TransportMap;
import dev.tutti.runtime.messaging.MessageLayer;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.transport.Receiver;
import dev.tutti.transport.Secret;
import dev.tutti.transport.Transport;
import dev.tutti.transport.TransportComponent;
import dev.tutti.transport.TransportContext;
import dev.tutti.transport.network.Encryption;
import dev.tutti.transport.network.PortRange;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.slf4j.LoggerFactory;

/** Opens a rank's transports, and gives each peer the best that works both ways. */
final class TransportSetup {
    private record Context(
            Parameters parameters,
            int rank,
            int size,
            Secret secret,
            InetAddress localAddress,
            boolean isLocalJob,
            Selector sleepSelector,
            Receiver receiver,
            PortRange ports)
            implements TransportContext {
        @Override
        public ServerSocketChannel listen(InetAddress address, int backlog) throws IOException {
            return ports.listen(new InetSocketAddress(address, 0), backlog);
        }
    }

    private final BootstrapClient bootstrap;
    private final Configuration configuration;
    private final WaitTimeout timeout;

    /** The best first. */
    private final Map<String, Transport> open = new LinkedHashMap<>();

    private final List<String> declined = new ArrayList<>();

    /** Those that the user asked for by name. */
    private final List<String> requested = new ArrayList<>();

    /** The name of the transport to each rank; empty for this one. It changes when a pair falls back. */
    private final List<String> chosen = new ArrayList<>();

    TransportSetup(BootstrapClient bootstrap, Configuration configuration, WaitTimeout timeout) {
        this.bootstrap = bootstrap;
        this.configuration = configuration;
        this.timeout = timeout;
    }

    /** Gives the message layer its endpoints, and returns what connects the ranks. */
    TransportMap connect(MessageLayer messages, Selector selector) {
        HostLayout layout = layout();
        if (bootstrap.size() > 1) {
            openAll(messages, selector, layout);
        }
        AddressExchange exchange = AddressExchange.run(bootstrap, layout, open, timeout);
        List<String> fallbacks = new ArrayList<>();
        for (int peer = 0; peer < bootstrap.size(); peer++) {
            List<String> names = peer == bootstrap.rank() ? List.of("") : between(peer, exchange.map());
            chosen.add(names.getFirst());
            fallbacks.add(fallbackAmong(names));
        }

        for (String name : List.copyOf(open.keySet())) {
            if (!chosen.contains(name) && !fallbacks.contains(name)) {
                Objects.requireNonNull(open.remove(name)).close();
            }
        }
        messages.wire(
                List.copyOf(open.values()),
                peer -> Objects.requireNonNull(open.get(chosen.get(peer)))
                        .endpoint(peer, exchange.address(chosen.get(peer), peer)));
        for (int peer = 0; peer < bootstrap.size(); peer++) {
            String name = fallbacks.get(peer);
            if (!name.isEmpty()) {
                messages.fallbacks(open, chosen)
                        .add(peer, name, exchange.address(name, peer), requested.contains(chosen.get(peer)));
            }
        }
        log();
        return exchange.map();
    }

    HostLayout layout() {
        return bootstrap.layout(timeout);
    }

    List<String> chosen() {
        return chosen;
    }

    void close() {
        for (Transport transport : open.values()) {
            transport.close();
        }
        open.clear();
    }

    private void openAll(MessageLayer messages, Selector selector, HostLayout layout) {
        if (!isAnyInstalled()) {
            throw new ConfigurationException(
                    "No transport was found. Depend on dev.tutti:tutti; in a shaded jar, merge the files in"
                            + " META-INF/services with ServicesResourceTransformer.",
                    null);
        }
        List<TransportComponent> components =
                new ArrayList<>(configuration.components(TransportComponent.FRAMEWORK, TransportComponent.class));
        components.sort((one, other) -> Integer.compare(priority(other), priority(one)));
        for (TransportComponent component : components) {
            Context context = new Context(
                    configuration.parameters(component),
                    bootstrap.rank(),
                    bootstrap.size(),
                    bootstrap.secret(),
                    bootstrap.localAddress(),
                    layout.local(),
                    selector,
                    messages,
                    JobParameters.portRange(configuration));
            try (ContextLoader _ = ContextLoader.forCodeOf(component)) {
                if (JobParameters.rulesOut(configuration, component)) {
                    throw new IOException("it does not encrypt, and " + Encryption.PARAMETER + " is required");
                }
                Transport transport = component.open(context);
                InstalledComponent installed = configuration.installed(component);
                open.put(
                        component.name(),
                        installed.isPlugin()
                                ? PluginModule.boundaryOf(installed).guard(Transport.class, transport)
                                : transport);
                if (configuration.isRequested(component)) {
                    requested.add(component.name());
                }
            } catch (PortRange.FullException e) {
                throw refusal(component, "cannot listen: " + e.getMessage() + ".", e);
            } catch (IOException e) {
                if (configuration.isRequested(component)) {
                    throw refusal(component, "was asked for by name, but cannot be used: " + e.getMessage(), e);
                }
                declined.add(component.name() + " declined: " + e.getMessage());
            } catch (Throwable e) {
                throw refusal(component, "failed to open: " + e, e);
            }
        }
    }

    private boolean isAnyInstalled() {
        for (InstalledComponent each : configuration.installed()) {
            if (each.component() instanceof TransportComponent) {
                return true;
            }
        }
        return false;
    }

    private int priority(TransportComponent component) {
        try (ContextLoader _ = ContextLoader.forCodeOf(component)) {
            return component.priority(configuration.parameters(component));
        } catch (Throwable e) {
            throw refusal(component, "failed to give its priority: " + e, e);
        }
    }

    private ConfigurationException refusal(TransportComponent component, String what, Throwable cause) {
        return new ConfigurationException("Cannot use " + configuration.installed(component) + ": it " + what, cause);
    }

    private List<String> between(int peer, TransportMap map) {
        List<String> names = map.between(bootstrap.rank(), peer);
        if (names.isEmpty()) {
            throw new ConfigurationException(
                    "No transport connects rank " + bootstrap.rank() + ", which has " + open.keySet() + ", to rank "
                            + peer + ", which has " + map.transportsOf(peer)
                            + ". Check the parameter transport on both." + (declined.isEmpty() ? "" : " " + declined),
                    null);
        }
        return names;
    }

    /** Returns the second of a pair's transports if the first may fail to connect, and else "". */
    private String fallbackAmong(List<String> names) {
        boolean needed = names.size() > 1
                && Objects.requireNonNull(open.get(names.getFirst()))
                        .fallbackAfter()
                        .isPresent();
        return needed ? names.get(1) : "";
    }

    private void log() {
        if (configuration.parameters(JobParameters.PREFIX).get(JobParameters.VERBOSE) > 0) {
            List<String> lines = new ArrayList<>(declined);
            int boundCores = layout().boundCores();
            if (boundCores > 0) {
                lines.add("its host's ranks are bound to " + boundCores + " cores in all");
            }
            for (String name : open.keySet()) {
                lines.add(name + " reaches ranks "
                        + IntStream.range(0, chosen.size())
                                .filter(peer -> chosen.get(peer).equals(name))
                                .boxed()
                                .toList());
            }
            lines.forEach(
                    line -> LoggerFactory.getLogger(TransportSetup.class).info("Rank {}: {}", bootstrap.rank(), line));
        }
    }
}
