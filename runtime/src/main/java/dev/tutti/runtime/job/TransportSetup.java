package dev.tutti.runtime.job;

import dev.tutti.ConfigurationException;
import dev.tutti.base.stack.PluginModule;
import dev.tutti.mca.Parameters;
import dev.tutti.mca.config.Configuration;
import dev.tutti.mca.config.InstalledComponent;
import dev.tutti.mca.context.ContextLoader;
import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.bootstrap.HostLayout;
import dev.tutti.runtime.bootstrap.RankAddress;
import dev.tutti.runtime.config.JobParameters;
import dev.tutti.runtime.group.TransportMap;
import dev.tutti.runtime.messaging.MessageLayer;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.transport.Receiver;
import dev.tutti.transport.Secret;
import dev.tutti.transport.Transport;
import dev.tutti.transport.TransportComponent;
import dev.tutti.transport.TransportContext;
import dev.tutti.transport.network.PortRange;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.slf4j.LoggerFactory;

/**
 * Opens a rank's transports and gives each peer the best that works both ways. The ranks swap their addresses, and then
 * whom they can reach and with what priority, so that the two ends of a pair always choose alike.
 */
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

    /** The name of the transport to each rank; empty for this one. */
    private final List<String> chosen = new ArrayList<>();

    private int boundCores;
    private String jobId = "";

    TransportSetup(BootstrapClient bootstrap, Configuration configuration, WaitTimeout timeout) {
        this.bootstrap = bootstrap;
        this.configuration = configuration;
        this.timeout = timeout;
    }

    /** Gives the message layer its endpoints, and returns what connects the ranks. */
    TransportMap connect(MessageLayer messages, Selector selector) {
        HostLayout layout = HostLayout.exchange(bootstrap, timeout);
        boundCores = layout.boundCores();
        jobId = layout.jobId();
        if (bootstrap.size() > 1) {
            openAll(messages, selector, layout);
        }
        Map<String, byte[]> addresses = new LinkedHashMap<>();
        for (Map.Entry<String, Transport> each : open.entrySet()) {
            addresses.put(each.getKey(), each.getValue().address());
        }
        List<RankAddress> published = swap(new RankAddress("", addresses));

        Map<String, byte[]> reach = new LinkedHashMap<>();
        for (Map.Entry<String, Transport> each : open.entrySet()) {
            reach.put(each.getKey(), reached(each.getKey(), each.getValue(), published));
        }
        List<RankAddress> reaches = swap(new RankAddress("", reach));
        for (int peer = 0; peer < bootstrap.size(); peer++) {
            chosen.add(peer == bootstrap.rank() ? "" : choose(peer, reaches));
        }

        for (String name : List.copyOf(open.keySet())) {
            if (!chosen.contains(name)) {
                Objects.requireNonNull(open.remove(name)).close();
            }
        }
        messages.wire(
                List.copyOf(open.values()),
                peer -> Objects.requireNonNull(open.get(chosen.get(peer)))
                        .endpoint(
                                peer,
                                Objects.requireNonNull(
                                        published.get(peer).entries().get(chosen.get(peer)))));
        log();
        return new TransportMap(layout.hosts(), swapUses(), Map.copyOf(open));
    }

    /** Returns {@link HostLayout#boundCores}, once connected. */
    int boundCores() {
        return boundCores;
    }

    /** Returns {@link HostLayout#jobId}, once connected. */
    String jobId() {
        return jobId;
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
                Transport transport = component.open(context);
                InstalledComponent installed = configuration.installed(component);
                open.put(
                        component.name(),
                        installed.isPlugin()
                                ? PluginModule.boundaryOf(installed).guard(Transport.class, transport)
                                : transport);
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

    private List<RankAddress> swap(RankAddress mine) {
        List<RankAddress> published = new ArrayList<>();
        for (byte[] bytes : bootstrap.allgather(mine.encode(), timeout)) {
            published.add(RankAddress.decode(bytes));
        }
        return published;
    }

    // Each transport has one entry for its ranks, and then one for each attribute.
    private List<Map<String, TransportMap.Use>> swapUses() {
        Map<String, byte[]> mine = new LinkedHashMap<>();
        for (Map.Entry<String, Transport> each : open.entrySet()) {
            String name = each.getKey();
            BitSet ranks = new BitSet();
            for (int peer = 0; peer < chosen.size(); peer++) {
                ranks.set(peer, peer == bootstrap.rank() || chosen.get(peer).equals(name));
            }
            mine.put(name, ranks.toByteArray());
            for (String attribute : each.getValue().attributes()) {
                mine.put(name + " " + attribute, new byte[0]);
            }
        }
        List<Map<String, TransportMap.Use>> all = new ArrayList<>();
        for (RankAddress address : swap(new RankAddress("", mine))) {
            all.add(uses(address));
        }
        return List.copyOf(all);
    }

    private static Map<String, TransportMap.Use> uses(RankAddress address) {
        Map<String, TransportMap.Use> uses = new HashMap<>();
        for (Map.Entry<String, byte[]> entry : address.entries().entrySet()) {
            String[] words = entry.getKey().split(" ", 2);
            if (words.length == 1) {
                uses.put(words[0], new TransportMap.Use(BitSet.valueOf(entry.getValue()), new HashSet<>()));
            } else {
                Objects.requireNonNull(uses.get(words[0])).attributes().add(words[1]);
            }
        }
        return uses;
    }

    private byte[] reached(String name, Transport transport, List<RankAddress> published) {
        BitSet peers = new BitSet();
        for (int peer = 0; peer < published.size(); peer++) {
            byte[] address = published.get(peer).entries().get(name);
            peers.set(peer, peer != bootstrap.rank() && address != null && transport.reaches(peer, address));
        }
        return peers.toByteArray();
    }

    // The lower rank's order of preference decides, in case the two have different priorities.
    private String choose(int peer, List<RankAddress> reaches) {
        int lower = Math.min(peer, bootstrap.rank());
        int higher = Math.max(peer, bootstrap.rank());
        for (String name : reaches.get(lower).entries().keySet()) {
            if (reaches(reaches.get(lower), name, higher) && reaches(reaches.get(higher), name, lower)) {
                return name;
            }
        }
        throw new ConfigurationException(
                "No transport connects rank " + bootstrap.rank() + ", which has " + open.keySet() + ", to rank " + peer
                        + ", which has " + reaches.get(peer).entries().keySet()
                        + ". Check the parameter transport on both." + (declined.isEmpty() ? "" : " " + declined),
                null);
    }

    private static boolean reaches(RankAddress address, String transport, int peer) {
        byte[] bits = address.entries().get(transport);
        return bits != null && BitSet.valueOf(bits).get(peer);
    }

    private void log() {
        if (configuration.parameters(JobParameters.PREFIX).get(JobParameters.VERBOSE) > 0) {
            List<String> lines = new ArrayList<>(declined);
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
