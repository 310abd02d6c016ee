import dev.tutti.Collective;
import dev.tutti.Collective.Bcast;
import dev.tutti.coll.*;
import dev.tutti.mca.Parameter;
import java.util.List;
import java.util.Set;

/** A whole component in blocking code: in small groups, the root sends to each rank in turn. */
public final class StarBcast implements CollComponent {
    private static final Parameter<Integer> MAX_RANKS =
            Parameter.integer("max_ranks", 16).atLeast(1).help("Leave larger groups to others.");

    @Override
    public String name() {
        return "star";
    }

    @Override
    public String description() {
        return "Broadcasts straight from the root.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(MAX_RANKS);
    }

    @Override
    public Offer query(CollQuery query) {
        if (query.remoteSize() > 0 || query.size() > query.parameters().get(MAX_RANKS)) {
            return Offer.decline("it serves one group of at most coll_star_max_ranks");
        }
        return Offer.of(70, Set.of(Collective.Kind.BCAST), context -> call -> bcast((Bcast) call, context));
    }

    private static Task bcast(Bcast call, CollContext context) {
        return context.blocking(call, channel -> {
            if (context.rank() != call.root()) {
                channel.recv(call.data(), call.root());
                return;
            }
            for (int step = 1; step < context.size(); step++) {
                channel.send(call.data(), (call.root() + step) % context.size());
            }
        });
    }
}
