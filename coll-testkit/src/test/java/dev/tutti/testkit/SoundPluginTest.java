package dev.tutti.testkit;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.Task;
import dev.tutti.mca.Component;

/** A whole component, written with blocking sends and receives, passes. */
class SoundPluginTest extends CollConformance {
    @Override
    protected Component component() {
        return new Plugin(Kind.BCAST, SoundPluginTest::chain);
    }

    static Task chain(CollContext context, Collective call) {
        int root = ((Collective.Bcast) call).root();
        int next = (context.rank() + 1) % context.size();
        return context.blocking(call, channel -> {
            if (context.rank() != root) {
                channel.recv(call.output(), Math.floorMod(context.rank() - 1, context.size()));
            }
            if (next != root) {
                channel.send(call.output(), next);
            }
        });
    }
}
