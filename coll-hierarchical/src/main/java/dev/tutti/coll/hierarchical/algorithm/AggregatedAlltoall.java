package dev.tutti.coll.hierarchical.algorithm;

import dev.tutti.Collective.Kind;
import dev.tutti.Communicator;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import java.util.ArrayList;
import java.util.List;

/**
 * An alltoall of short blocks, with one message from each host to each other. A host's ranks share that work: its i-th of m
 * is the <em>agent</em> for the hosts i, i + m, and so on. In three rounds the blocks go to the agent for their host, to that
 * host's agent for this one, and to their ranks.
 */
public final class AggregatedAlltoall extends NamedAlgorithm {
    private final HostGroups groups;

    public AggregatedAlltoall(HostGroups groups) {
        super(Kind.ALLTOALL, "aggregated", "The blocks from one host to another cross the network in one message.");
        this.groups = groups;
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        new Agent(groups, shape, schedule).plan();
    }

    private static final class Agent {
        private final HostGroups groups;
        private final Shape shape;
        private final Schedule.Builder schedule;
        private final int host;
        private final RankRing members;

        /** The hosts that this rank is the agent for, each with the number of ranks on those before it. */
        private final List<Served> served = new ArrayList<>();

        /** All ranks, ordered by their agent on this host; and where each agent's begin. */
        private final List<Integer> byAgent = new ArrayList<>();

        private final int[] starts;

        /** This rank's own blocks, in the order of {@link #byAgent}. */
        private final Region own;

        /** The number of ranks on the hosts that it serves. */
        private final int width;

        /** The blocks between this host and those, with a row for each rank here. */
        private final Region rows;

        private final Region leaving;
        private final Region arriving;

        private record Served(int host, int ranks, int before) {}

        Agent(HostGroups groups, Shape shape, Schedule.Builder schedule) {
            this.groups = groups;
            this.shape = shape;
            this.schedule = schedule;
            host = groups.hostOf(shape.rank());
            members = groups.within(shape.rank());
            starts = new int[members.size() + 1];
            for (int agent = 0; agent < members.size(); agent++) {
                for (int other = agent; other < groups.hosts(); other += members.size()) {
                    if (agent == members.rank()) {
                        served.add(new Served(other, groups.ranksOn(other), byAgent.size() - starts[agent]));
                    }
                    for (int local = 0; local < groups.ranksOn(other); local++) {
                        byAgent.add(groups.member(other, local));
                    }
                }
                starts[agent + 1] = byAgent.size();
            }
            width = starts[members.rank() + 1] - starts[members.rank()];
            own = schedule.scratch(shape.input().length());
            rows = schedule.scratch(shape.bytes() * width * members.size());
            leaving = schedule.scratch(rows.length());
            arriving = schedule.scratch(rows.length());
        }

        void plan() {
            for (int i = 0; i < byAgent.size(); i++) {
                schedule.copy(shape.input(byAgent.get(i)), blocks(own, i, 1));
            }
            exchangeWithinHost(true);
            exchangeBetweenHosts();
            exchangeWithinHost(false);
            for (int i = 0; i < byAgent.size(); i++) {
                schedule.copy(blocks(own, i, 1), shape.output(byAgent.get(i)));
            }
        }

        /** Moves each rank's share for an agent to its row there, or back. With few hosts, not all ranks are agents. */
        private void exchangeWithinHost(boolean toAgents) {
            Schedule.Messages round = schedule.round();
            for (int distance = 0; distance < members.size(); distance++) {
                int local = members.ahead(distance);
                int peer = groups.member(host, local);
                Region share = blocks(own, starts[local], starts[local + 1] - starts[local]);
                Region row = blocks(rows, (long) local * width, width);
                int agent = local < groups.hosts() ? peer : Communicator.NULL_RANK;
                int client = served.isEmpty() ? Communicator.NULL_RANK : peer;
                if (distance == 0) {
                    schedule.copy(toAgents ? share : row, toAgents ? row : share);
                } else if (toAgents) {
                    round.send(share, agent).receive(row, client);
                } else {
                    round.send(row, client).receive(share, agent);
                }
            }
        }

        /** A message holds the blocks by source and then by destination, so the receiver transposes it. */
        private void exchangeBetweenHosts() {
            for (Served other : served) {
                for (int local = 0; local < members.size(); local++) {
                    schedule.copy(
                            blocks(rows, (long) local * width + other.before, other.ranks),
                            blocks(message(leaving, other), (long) local * other.ranks, other.ranks));
                }
            }
            Schedule.Messages round = schedule.round();
            for (int turn = 0; turn < served.size(); turn++) {
                // Hosts start with different peers, so that no link gets all the first messages.
                Served other = served.get((host + turn) % served.size());
                int peer = other.host == host ? Communicator.NULL_RANK : groups.member(other.host, host % other.ranks);
                round.send(message(leaving, other), peer).receive(message(arriving, other), peer);
            }
            for (Served other : served) {
                Region message = message(other.host == host ? leaving : arriving, other);
                for (int source = 0; source < other.ranks; source++) {
                    for (int local = 0; local < members.size(); local++) {
                        schedule.copy(
                                blocks(message, (long) source * members.size() + local, 1),
                                blocks(rows, (long) local * width + other.before + source, 1));
                    }
                }
            }
        }

        private Region message(Region messages, Served other) {
            return blocks(messages, (long) other.before * members.size(), (long) other.ranks * members.size());
        }

        private Region blocks(Region region, long first, long count) {
            return region.slice(first * shape.bytes(), count * shape.bytes());
        }
    }
}
