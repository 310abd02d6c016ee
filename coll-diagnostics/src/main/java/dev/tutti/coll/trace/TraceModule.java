package dev.tutti.coll.trace;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.ConfigurationException;
import dev.tutti.call.Calls;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Task;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Times one communicator's calls. */
final class TraceModule implements CollModule {
    private final CollModule below;
    private final TraceRecorder recorder;
    private final String communicator;
    private final int ranks;

    /** The latest site of each kind of call. The next call nearly always has the same one. */
    private final @Nullable Site[] sites = new Site[Kind.values().length];

    /** The call that was prepared last: the only one that the modules below can still hand further down. */
    private @Nullable Traced latest;

    private long calls;

    TraceModule(CollContext context) {
        below = context.below();
        recorder = context.companion(TraceRecorder.class, mail -> TraceRecorder.join(context, mail));
        String file = context.parameters().get(TraceComponent.FILE);
        if (!file.equals(recorder.file())) {
            throw new ConfigurationException("coll_trace_file is " + recorder.file() + " for the job, and cannot be "
                    + file + " for one communicator.");
        }
        communicator = context.communicatorName();
        ranks = context.size() + context.remoteSize();
        context.onChoice((component, algorithm) -> {
            if (latest != null) {
                latest.site = site(latest.site.operation(), component, algorithm);
            }
        });
        context.observeMessages(new MessageTracer(recorder, communicator));
    }

    @Override
    public Task prepare(Collective call) {
        int kind = Calls.kind(call).ordinal();
        Site like = sites[kind];
        Site site = like == null ? site(kind, "", "") : like;
        Traced traced = latest;
        // Blocking calls come one after another, and so allocate nothing.
        if (traced == null || traced.task != null) {
            traced = new Traced(site);
            latest = traced;
        }
        traced.site = site;
        traced.call = ++calls;
        traced.bytes = Math.max(Calls.input(call).bytes(), Calls.output(call).bytes());
        traced.run = 0;
        traced.task = below.prepare(call);
        return traced;
    }

    private Site site(int kind, String component, String algorithm) {
        Site site = sites[kind];
        if (site == null
                || !site.component().equals(component)
                || !site.algorithm().equals(algorithm)) {
            site = new Site(kind, communicator, ranks, component, algorithm);
            sites[kind] = site;
        }
        return site;
    }

    private final class Traced extends Span implements Task {
        private @Nullable Task task;

        Traced(Site site) {
            super(site, 0, 0);
        }

        @Override
        public void start() {
            recorder.begin(this);
            Objects.requireNonNull(task).start();
        }

        @Override
        public boolean test() {
            boolean done = Objects.requireNonNull(task).test();
            if (done && isRunning()) {
                recorder.end(this, false);
            }
            return done;
        }

        @Override
        public Optional<String> awaited() {
            return Objects.requireNonNull(task).awaited();
        }

        @Override
        public void close() {
            if (isRunning()) {
                recorder.end(this, true);
            }
            Task closing = task;
            task = null;
            Objects.requireNonNull(closing).close();
        }
    }
}
