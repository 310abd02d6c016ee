package dev.tutti.coll.tuned;

import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;
import dev.tutti.coll.tuned.selector.Proposal;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * The algorithm that runs a call, and why it was chosen.
 *
 * @param accepted the proposal that named the algorithm
 * @param passedOver the stronger proposals, whose algorithms cannot run the call
 */
record AlgorithmChoice(Algorithm algorithm, Options options, Proposal accepted, List<Refusal> passedOver) {
    record Refusal(Proposal proposal, String obstacle) {}

    /** Returns the reasons, in the order in which they came up. */
    List<String> reasons() {
        List<String> reasons = new ArrayList<>();
        for (Refusal refusal : passedOver) {
            Proposal proposal = refusal.proposal();
            reasons.add(proposal.algorithm() + " is passed over, because " + refusal.obstacle()
                    + ". It was asked for by " + proposal.reason() + ".");
        }
        reasons.add(algorithm.name() + " is chosen by " + accepted.reason() + ".");
        return reasons;
    }

    /** Returns the reasons and the options, for {@code tutti explain} and the verbose log. */
    List<String> notes() {
        List<String> notes = reasons();
        StringJoiner used = new StringJoiner(", ", "Options: ", ".").setEmptyValue("It has no options.");
        StringJoiner unused = new StringJoiner(", ", " It does not use: ", ".").setEmptyValue("");
        for (Options.Key key : Options.Key.values()) {
            if (algorithm.usedOptions().contains(key)) {
                used.add(key + " " + options.get(key));
            } else if (options.get(key) != Options.DEFAULT.get(key)) {
                unused.add(key + " " + options.get(key));
            }
        }
        notes.add(used.toString() + unused);
        return notes;
    }
}
