package dev.tutti.runtime.status;

import dev.tutti.JobStatus;
import dev.tutti.runtime.progress.WaitDependency;
import dev.tutti.runtime.status.StatusMessage.Answer;
import dev.tutti.runtime.status.StatusMessage.Deadlock;
import dev.tutti.runtime.status.StatusMessage.Disagreement;
import dev.tutti.runtime.status.StatusMessage.Question;
import dev.tutti.runtime.status.StatusMessage.Report;
import dev.tutti.runtime.status.StatusMessage.ReportWanted;
import dev.tutti.runtime.status.StatusMessage.SenderClosed;
import dev.tutti.runtime.status.StatusMessage.Stalled;
import dev.tutti.runtime.status.StatusMessage.Warning;
import java.net.ProtocolException;
import java.util.List;

/** The bytes of a {@link StatusMessage}: a number for its type, and then its components in their order. */
public final class StatusCodec {
    /** Past this size, a report gives only the states of the remaining ranks. A note holds 1 MiB. */
    private static final int REPORT_BYTES = 512 << 10;

    private static final int LONGEST_TEXT = 64 << 10;

    private StatusCodec() {}

    public static byte[] encode(StatusMessage message) {
        StatusEncoder out = new StatusEncoder();
        return (switch (message) {
                    case Stalled _ -> out.number(0);
                    case ReportWanted wanted -> out.number(1).number(wanted.id());
                    case Answer answer ->
                        write(out.number(2).number(answer.round()), answer.snapshot())
                                .number(answer.others().ordinal());
                    case Question question ->
                        out.number(3)
                                .number(question.round())
                                .numbers(question.communicators())
                                .numbers(question.receivers())
                                .flag(question.withSources())
                                .number(question.ranksInJvm())
                                .numbers(question.waitingThreads());
                    case Report report -> write(out.number(4).number(report.id()), report.status());
                    case Disagreement found ->
                        out.number(5).number(found.communicator()).text(cut(found.text()));
                    case SenderClosed closed ->
                        out.number(6)
                                .number(closed.communicator())
                                .number(closed.sender())
                                .number(closed.frames())
                                .text(cut(closed.text()));
                    case Deadlock deadlock ->
                        out.number(7).number(deadlock.activity()).text(cut(deadlock.text()));
                    case Warning warning -> out.number(8).text(cut(warning.text()));
                })
                .toBytes();
    }

    /** Reads a message of a job of {@code size} ranks. */
    public static StatusMessage decode(byte[] bytes, int size) throws ProtocolException {
        StatusDecoder in = new StatusDecoder(bytes, size);
        return switch (in.below(Integer.MAX_VALUE)) {
            case 0 -> new Stalled();
            case 1 -> new ReportWanted(in.number());
            case 2 -> new Answer(in.number(), snapshot(in), in.oneOf(OtherCallers.Found.values()));
            case 3 ->
                new Question(
                        in.number(),
                        in.list(in::number),
                        in.list(in::rank),
                        in.flag(),
                        in.count(),
                        in.list(in::number));
            case 4 -> new Report(in.number(), status(in));
            case 5 -> new Disagreement(in.number(), in.text());
            case 6 -> new SenderClosed(in.number(), in.rank(), in.number(), in.text());
            case 7 -> new Deadlock(in.number(), in.text());
            case 8 -> new Warning(in.text());
            default -> throw StatusDecoder.malformed();
        };
    }

    private static String cut(String text) {
        return text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text;
    }

    private static StatusEncoder write(StatusEncoder out, Snapshot snapshot) {
        Snapshot.Counters counters = snapshot.counters();
        out.number(snapshot.state().ordinal()).text(snapshot.detail());
        out.number(counters.jvm()).number(counters.activity());
        out.number(counters.framesSent()).number(counters.framesReceived());
        out.number(counters.gone()).flag(counters.blocked()).flag(counters.full());
        out.list(snapshot.calls(), call -> {
            out.text(call.description()).list(call.needs(), need -> write(out, need));
            out.flag(call.waitsForAll()).number(call.threadId()).text(call.thread());
            out.text(call.source()).number(call.millis());
        });
        out.list(snapshot.unmatched(), kept -> write(out.number(kept.communicator()), kept.message()));
        return out.logs(snapshot.logs()).numbers(snapshot.framesSentTo());
    }

    private static Snapshot snapshot(StatusDecoder in) throws ProtocolException {
        return new Snapshot(
                in.oneOf(JobStatus.State.values()),
                in.text(),
                new Snapshot.Counters(
                        in.number(), in.number(), in.number(), in.number(), in.count(), in.flag(), in.flag()),
                in.list(() -> new Snapshot.Call(
                        in.text(), in.list(() -> need(in)), in.flag(), in.number(), in.text(), in.text(), in.number())),
                in.list(() -> new Snapshot.Unmatched(in.number(), unmatched(in))),
                in.logs(),
                in.list(in::number));
    }

    private static void write(StatusEncoder out, WaitDependency need) {
        out.number(need.kind().ordinal()).number(need.communicator());
        out.number(need.tag()).numbers(need.ranks());
    }

    private static WaitDependency need(StatusDecoder in) throws ProtocolException {
        return new WaitDependency(
                in.oneOf(WaitDependency.Kind.values()), in.number(), (int) in.number(), in.list(in::rank));
    }

    private static void write(StatusEncoder out, JobStatus.Unmatched message) {
        out.number(message.source()).number(message.tag());
        out.number(message.bytes()).text(message.communicator());
    }

    private static JobStatus.Unmatched unmatched(StatusDecoder in) throws ProtocolException {
        return new JobStatus.Unmatched(in.rank(), (int) in.number(), in.number(), in.text());
    }

    private static StatusEncoder write(StatusEncoder out, JobStatus status) {
        out.list(status.ranks(), rank -> write(out, out.size() < REPORT_BYTES ? rank : stateOnly(rank)));
        return out.numbers(status.cycle()).list(status.findings(), out::text);
    }

    private static JobStatus.Rank stateOnly(JobStatus.Rank rank) {
        return new JobStatus.Rank(rank.rank(), rank.state(), "no room for more", List.of(), List.of(), List.of());
    }

    private static void write(StatusEncoder out, JobStatus.Rank rank) {
        out.number(rank.rank()).number(rank.state().ordinal()).text(cut(rank.detail()));
        out.list(rank.pending(), call -> {
            out.text(call.description()).numbers(call.waitsFor());
            out.text(call.thread()).text(call.source()).number(call.millis());
        });
        out.list(rank.unmatched(), message -> write(out, message)).list(rank.lastCollectives(), out::text);
    }

    private static JobStatus status(StatusDecoder in) throws ProtocolException {
        return new JobStatus(
                in.list(() -> new JobStatus.Rank(
                        in.rank(),
                        in.oneOf(JobStatus.State.values()),
                        in.text(),
                        in.list(() ->
                                new JobStatus.Call(in.text(), in.list(in::rank), in.text(), in.text(), in.number())),
                        in.list(() -> unmatched(in)),
                        in.list(in::text))),
                in.list(in::rank),
                in.list(in::text));
    }
}
