package dev.tutti.runtime.creation;

import dev.tutti.BadArgumentException;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Message;
import dev.tutti.Rendezvous;
import dev.tutti.Request;
import dev.tutti.TuttiException;
import dev.tutti.runtime.creation.CommunicatorFactory.Member;
import dev.tutti.runtime.registry.CommunicatorState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * How the two groups of a new intercommunicator learn of each other: their leaders swap the lists of members over the
 * bridge communicator, and each passes the other's list on to its group. A list begins with its domain's id.
 */
public record LeaderExchange(
        CommunicatorState local, int localLeader, @Nullable Communicator bridge, int remoteLeader, int tag) {
    public LeaderExchange {
        if (localLeader < 0 || localLeader >= local.members().size()) {
            throw new BadArgumentException(
                    "localLeader",
                    localLeader + " is not from 0 to " + (local.members().size() - 1) + ".");
        }
    }

    /** Returns nothing if the other group is in another domain. */
    Optional<List<Member>> otherGroup(List<Member> own) {
        long[] received = {};
        if (local.members().rank() == localLeader) {
            try {
                received = swap(own);
            } catch (TuttiException e) {
                local.collectives().fail(e);
                throw e;
            }
        }
        long[] numbers = local.allgather().ofLists(received)[localLeader];
        if (numbers.length > 0 && numbers[0] != domain()) {
            return Optional.empty();
        }
        Set<Integer> taken = own.stream().map(Member::jobRank).collect(Collectors.toSet());
        List<Member> other = new ArrayList<>();
        for (int i = 1; i + 1 < numbers.length; i += 2) {
            if (numbers[i] < 0 || numbers[i] >= local.members().hosts().size()) {
                throw foreignMessage();
            }
            if (!taken.add((int) numbers[i])) {
                throw new BadArgumentException(
                        "remoteLeader",
                        "its group shares the job's rank "
                                + local.members().matching().numbers().name((int) numbers[i]) + ".");
            }
            other.add(new Member((int) numbers[i], numbers[i + 1]));
        }
        if (other.isEmpty()) {
            throw new BadArgumentException("localLeader", "rank " + localLeader + " named another leader.");
        }
        return Optional.of(other);
    }

    private long[] swap(List<Member> own) {
        if (bridge == null || remoteLeader < 0) {
            throw new TuttiException("The local leader needs a bridge, and the remote leader's rank in it.");
        }
        long[] mine = LongStream.concat(
                        LongStream.of(domain()),
                        own.stream().flatMapToLong(member -> LongStream.of(member.jobRank(), member.contextId())))
                .toArray();
        Request sent = bridge.isend(Data.of(mine), remoteLeader, tag);
        Message message = bridge.mprobe(remoteLeader, tag);
        long bytes = message.status().bytes();
        if (bytes < 24 || bytes % 16 != 8 || bytes / 16 > Rendezvous.MAX_SIZE) {
            throw foreignMessage();
        }
        long[] theirs = new long[(int) bytes / Long.BYTES];
        message.recv(Data.of(theirs));
        sent.await();
        return theirs;
    }

    private long domain() {
        return Long.parseUnsignedLong(local.members().names().domain(), 16);
    }

    private TuttiException foreignMessage() {
        return new TuttiException(
                "Another message with tag " + tag + " was on the bridge. Give a tag that is not in use.");
    }
}
