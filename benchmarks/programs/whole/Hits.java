import dev.tutti.Blocks;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Op;
import java.util.Arrays;

/**
 * Kleinberg's hubs and authorities on a random graph, whose pages are dealt to the ranks in unequal runs. A step pushes
 * the hubs' scores along the links to the pages' owners, and pulls the authorities' scores back. The last rank learns
 * the total from a scan, and broadcasts the scale.
 */
final class Hits {
    private static final int PAGES = 4096;
    private static final int LINKS = 8;

    private Hits() {}

    static double run(Communicator world, int steps) {
        int[] counts = new int[world.size()];
        int pages = 0;
        for (int rank = 0; rank < counts.length; rank++) {
            counts[rank] = PAGES + 64 * (rank % 3);
            pages += counts[rank];
        }
        int own = counts[world.rank()];
        int[] links = links(own, pages, world.rank() + 1);
        double[] hubs = new double[own];
        double[] ownAuthorities = new double[own];
        double[] authorities = new double[pages];
        Arrays.fill(hubs, 1);
        double scale = 1;
        for (int step = 0; step < steps; step++) {
            push(links, hubs, scale, authorities);
            world.reduceScatter(Data.of(authorities), Data.of(ownAuthorities), counts, Op.SUM);
            // As in PageRank, every page gets a little for nothing.
            for (int page = 0; page < own; page++) {
                ownAuthorities[page] += 1;
            }
            world.allgatherv(Data.of(ownAuthorities), Blocks.of(Data.of(authorities), counts));
            double upToHere = world.scan(pull(links, authorities, hubs), Op.SUM);
            scale = world.bcast(pages / upToHere, counts.length - 1);
        }
        return hubs[7] * scale;
    }

    private static int[] links(int own, int pages, long state) {
        int[] links = new int[own * LINKS];
        for (int i = 0; i < links.length; i++) {
            state = state * 6364136223846793005L + 1442695040888963407L;
            links[i] = (int) ((state >>> 33) * pages >>> 31);
        }
        return links;
    }

    private static void push(int[] links, double[] hubs, double scale, double[] authorities) {
        Arrays.fill(authorities, 0);
        for (int page = 0; page < hubs.length; page++) {
            double score = hubs[page] * scale;
            for (int link = 0; link < LINKS; link++) {
                authorities[links[page * LINKS + link]] += score;
            }
        }
    }

    private static double pull(int[] links, double[] authorities, double[] hubs) {
        double total = 0;
        for (int page = 0; page < hubs.length; page++) {
            double score = 0;
            for (int link = 0; link < LINKS; link++) {
                score += authorities[links[page * LINKS + link]];
            }
            hubs[page] = score;
            total += score;
        }
        return total;
    }
}
