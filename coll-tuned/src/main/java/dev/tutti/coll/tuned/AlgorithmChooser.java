package dev.tutti.coll.tuned;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.CollQuery;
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
    private final CollQuery group;
    private final Parameters values;
    private final boolean dynamicRules;
    private final Rules file;
    private final RankDistribution placement;

    AlgorithmChooser(TunedParameters declared, CollQuery group) {
        this.declared = declared;
        this.group = group;
        values = group.parameters();
        dynamicRules = values.get(TunedParameters.USE_DYNAMIC_RULES);
        file = dynamicRules ? values.get(declared.rulesFile()) : Rules.NONE;
        placement = RankDistribution.of(group);
    }

    /** Returns whether a parameter or a rules file may decide some calls of a kind. */
    boolean mayBeUserChosen(Kind kind) {
        return isUserChosen(kind) || !file.list().isEmpty();
    }

    /** Returns whether a parameter or a matching rule decides this call. */
    boolean isUserChosen(Shape shape) {
        return isUserChosen(shape.kind())
                || Proposal.matching(file, shape, placement, MessageSize.inFiles(shape.kind())) != null;
    }

    private boolean isUserChosen(Kind kind) {
        return (dynamicRules && !declared.of(kind).forced(values).isEmpty())
                || Selector.named(values.get(TunedParameters.SELECTOR)) != Selector.DEFAULT;
    }

    AlgorithmChoice choose(Shape shape) {
        Search search = new Search(shape);
        String forced = dynamicRules ? values.get(search.operation.algorithm()) : Rule.IGNORE;
        Selector selector = Objects.requireNonNull(Selector.named(values.get(TunedParameters.SELECTOR)));
        AlgorithmChoice choice = null;
        if (search.table.find(forced) != null) {
            choice = search.consider(new Proposal.Stated(forced, values.describe(search.operation.algorithm())));
        } else if (!forced.equals(Rule.IGNORE)) {
            selector = Objects.requireNonNull(Selector.named(forced));
        }
        if (choice == null) {
            choice = search.considerUsersRule(
                    Proposal.matching(file, shape, placement, MessageSize.inFiles(shape.kind())));
        }
        if (choice == null) {
            choice = search.consider(selector.propose(shape, placement));
        }
        if (choice == null && selector != Selector.DEFAULT) {
            choice = search.consider(Selector.DEFAULT.propose(shape, placement));
        }
        return choice != null ? choice : search.fallback();
    }

    /** Tries the proposals for one call, and notes those that cannot run it. */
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

        /** Considers a proposal whose options the parameters override. */
        @Nullable
        AlgorithmChoice consider(@Nullable Proposal proposal) {
            return proposal == null ? null : attempt(proposal, overridden(with(proposal.tuning(), Options.DEFAULT)));
        }

        private Options overridden(Options given) {
            return dynamicRules ? operation.override(given, values) : given;
        }

        /** Considers a rule of the user's own, whose options win over the parameters. */
        @Nullable
        AlgorithmChoice considerUsersRule(@Nullable Proposal rule) {
            return rule == null ? null : attempt(rule, with(rule.tuning(), overridden(Options.DEFAULT)));
        }

        /** Takes an algorithm that runs every call, in log p rounds where there is one. */
        AlgorithmChoice fallback() {
            String name = switch (shape.kind()) {
                case ALLREDUCE -> "recursive_doubling";
                case REDUCE -> "in-order_binary";
                case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> "butterfly";
                default -> table.algorithms().getFirst().name();
            };
            return Objects.requireNonNull(consider(new Proposal.Stated(name, "default, as it runs every call")), name);
        }

        private @Nullable AlgorithmChoice attempt(Proposal proposal, Options options) {
            Algorithm algorithm = table.get(proposal.algorithm(), group);
            Optional<String> obstacle = algorithm.obstacle(shape.withOptions(options));
            if (obstacle.isEmpty()) {
                return new AlgorithmChoice(algorithm, options, proposal, List.copyOf(passedOver));
            }
            passedOver.add(new Refusal(proposal, obstacle.get()));
            String substitute = substitute(shape.kind(), algorithm.name());
            return substitute == null
                    ? null
                    : attempt(new Proposal.Stated(substitute, "its likeness to " + algorithm.name()), options);
        }
    }

    /** Returns the algorithm of about the same cost that needs no special number of ranks, or no op that commutes. */
    private static @Nullable String substitute(Kind kind, String name) {
        return switch (kind) {
            case ALLGATHER, ALLGATHERV ->
                name.equals("recursive_doubling") ? "bruck" : name.equals("neighbor") ? "ring" : null;
            case ALLREDUCE -> name.equals("circulant") ? "rabenseifner" : null;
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
