package dev.tutti.coll.tuned;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Membership;
import dev.tutti.coll.Options;
import dev.tutti.coll.Shape;
import dev.tutti.coll.tuned.AlgorithmChoice.Refusal;
import dev.tutti.coll.tuned.catalogue.AlgorithmTable;
import dev.tutti.coll.tuned.rules.MessageSize;
import dev.tutti.coll.tuned.rules.RankDistribution;
import dev.tutti.coll.tuned.rules.Rule;
import dev.tutti.coll.tuned.rules.RuleOptions;
import dev.tutti.coll.tuned.rules.Rules;
import dev.tutti.coll.tuned.selector.Proposal;
import dev.tutti.coll.tuned.selector.Selector;
import dev.tutti.mca.Parameters;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Picks the algorithm for each call of one communicator. It asks, in turn, the forcing parameter, the rules file, the
 * selector and the default rules, and takes the first algorithm that can run the call.
 *
 * <p>All ranks choose alike, as it looks only at the kind, the group, the op and {@link Shape#bytes}.
 */
final class AlgorithmChooser {
    private final TunedParameters declared;
    private final Parameters values;
    private final Rules file;
    private final RankDistribution placement;

    AlgorithmChooser(TunedParameters declared, Parameters values, Membership group) {
        this.declared = declared;
        this.values = values;
        file = values.get(declared.rulesFile());
        placement = file.list().isEmpty() ? RankDistribution.ANY : RankDistribution.of(group);
    }

    /** Returns whether the user has a say in some calls of a kind. */
    boolean mayBeSteered(Kind kind) {
        return isSteered(kind) || !file.list().isEmpty();
    }

    /** Returns whether the user has a say in this call: by a parameter, or by a rule that matches. */
    boolean isSteered(Shape shape) {
        return isSteered(shape.kind())
                || Proposal.matching(file, shape, placement, MessageSize.inFiles(shape.kind())) != null;
    }

    private boolean isSteered(Kind kind) {
        return declared.of(kind).anySet(values)
                || Selector.named(values.get(TunedParameters.SELECTOR)) != Selector.DEFAULT;
    }

    AlgorithmChoice choose(Shape shape) {
        Search search = new Search(shape);
        String wish = values.get(search.operation.algorithm());
        Selector selector = Objects.requireNonNull(Selector.named(values.get(TunedParameters.SELECTOR)));
        AlgorithmChoice verdict = null;
        if (search.table.find(wish) != null) {
            verdict = search.consider(new Proposal.Stated(wish, values.describe(search.operation.algorithm())));
        } else if (!wish.equals(Rule.IGNORE)) {
            selector = Objects.requireNonNull(Selector.named(wish));
        }
        if (verdict == null) {
            verdict = search.considerOwn(Proposal.matching(file, shape, placement, MessageSize.inFiles(shape.kind())));
        }
        if (verdict == null) {
            verdict = search.consider(selector.propose(shape));
        }
        if (verdict == null && selector != Selector.DEFAULT) {
            verdict = search.consider(Selector.DEFAULT.propose(shape));
        }
        return verdict != null ? verdict : search.lastResort();
    }

    /** One call's way through the proposals. */
    private final class Search {
        private final Shape shape;
        private final AlgorithmTable table;
        private final OperationParameters operation;
        private final List<Refusal> passedOver = new ArrayList<>();

        Search(Shape shape) {
            this.shape = shape;
            table = declared.tables().of(shape.kind());
            operation = declared.of(shape.kind());
        }

        /** Considers a proposal whose options yield to the parameters. */
        @Nullable
        AlgorithmChoice consider(@Nullable Proposal proposal) {
            return proposal == null
                    ? null
                    : attempt(proposal, operation.override(with(proposal.tuning(), Options.DEFAULT), values));
        }

        /** Considers a rule of the user's own, whose options win over the parameters. */
        @Nullable
        AlgorithmChoice considerOwn(@Nullable Proposal rule) {
            return rule == null
                    ? null
                    : attempt(rule, with(rule.tuning(), operation.override(Options.DEFAULT, values)));
        }

        /** Takes an algorithm that runs every call, in log p rounds where there is one. */
        AlgorithmChoice lastResort() {
            String name = switch (shape.kind()) {
                case ALLREDUCE -> "recursive_doubling";
                case REDUCE -> "in-order_binary";
                case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> "butterfly";
                default -> table.algorithms().getFirst().name();
            };
            return Objects.requireNonNull(consider(new Proposal.Stated(name, "default, as it runs every call")), name);
        }

        private @Nullable AlgorithmChoice attempt(Proposal proposal, Options options) {
            Algorithm algorithm = table.get(proposal.algorithm());
            Optional<String> obstacle = algorithm.obstacle(shape.withOptions(options));
            if (obstacle.isEmpty()) {
                return new AlgorithmChoice(algorithm, options, proposal, List.copyOf(passedOver));
            }
            passedOver.add(new Refusal(proposal, obstacle.get()));
            String standIn = standIn(shape.kind(), algorithm.name());
            return standIn == null
                    ? null
                    : attempt(new Proposal.Stated(standIn, "its likeness to " + algorithm.name()), options);
        }
    }

    /** Returns the algorithm of about the same cost that needs no special number of ranks. */
    private static @Nullable String standIn(Kind kind, String name) {
        return switch (kind) {
            case ALLGATHER, ALLGATHERV ->
                name.equals("recursive_doubling") ? "bruck" : name.equals("neighbor") ? "ring" : null;
            case ALLTOALL, ALLTOALLV -> name.equals("pair") ? "pairwise" : null;
            default -> null;
        };
    }

    private static Options with(RuleOptions tuning, Options given) {
        Options options = given.withSegmentSize(tuning.segmentBytes().orElse(given.segmentSize()))
                .withMaxRequests(tuning.maxRequests().orElse(given.maxRequests()));
        if (tuning.fanout().isEmpty()) {
            return options;
        }
        int fanout = tuning.fanout().getAsInt();
        return options.withChainFanout(fanout).withTreeFanout(fanout).withRadix(Math.max(2, fanout));
    }
}
