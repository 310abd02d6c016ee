package dev.tutti.mca.config;

import dev.tutti.mca.text.Spelling;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells the names of Open MPI's parameters from misspellings of Tutti's. The lists cover its versions 1.10 to 5. */
final class OpenMpiNames {
    private static final int MOST_EDITS_OF_A_MISSPELLING = 2;

    /** The first words of its parameters: the projects and frameworks of OMPI, OPAL, OSHMEM, ORTE, PRRTE and PMIx. */
    private static final Set<String> FRAMEWORKS = words("""
            mpi ompi bcol bml crcp dpm fbtl fcoll fs hook io mtl op osc part pml pubsub rte sbgp sharedfp topo vprotocol
            opal accelerator allocator backtrace btl common compress crs dl dss event hwloc if installdirs memchecker
            memcpy memory mpool patcher pstat rcache reachable shmem smsc threads timer
            oshmem atomic memheap scoll spml sshmem
            orte prte dfs errmgr ess filem grpcomm iof notifier odls oob plm prtebacktrace prtedl prteinstalldirs
            prtereachable ras regx rmaps rml routed rtc schizo snapc sstore state
            pmix bfrops gds pcompress pdl pif pinstalldirs plog pmdl pnet preg psec psensor pshmem psquash ptl
            """);

    private static final Set<String> COLL_COMPONENTS = words(
            "accelerator acoll adapt cuda fca ftagree han hcoll hierarch libnbc ml monitoring portals4 sm sync ucc xhc");

    /** Its names that start as Tutti's do, or that lie close to one of them. */
    private static final Pattern NEAR_OURS = Pattern.compile("mca_(base_.+|component_.+|param_files|verbose)"
            + "|coll_(basic_crossover|(inter|tuned)_verbose|(sm|ml)_(priority|verbose))|scoll_basic_.+|[fs]coll(_base_.+)?"
            + "|coll_tuned_(init_.+|.+_algorithm_count|(alltoall|scatter)_((small|intermediate|large)_msg|min_procs))");

    private OpenMpiNames() {}

    private static Set<String> words(String text) {
        return Set.of(text.strip().split("\\s+"));
    }

    static boolean isCollComponent(String name) {
        return COLL_COMPONENTS.contains(name);
    }

    /**
     * Returns whether a name that nobody has declared is Open MPI's.
     *
     * @param likely whether Open MPI may read the same source, so that any name far from ours is taken for its
     */
    static boolean includes(String name, Set<String> ours, boolean likely) {
        if (NEAR_OURS.matcher(name).matches()) {
            return true;
        }
        String[] words = name.split("_", -1);
        boolean known = FRAMEWORKS.contains(words[0])
                || (words.length > 2 && words[0].equals("coll") && isCollComponent(words[1]));
        // Frameworks have short names that lie close together, so those of a known one are given less room.
        int edits = known || words.length == 1 ? 1 : MOST_EDITS_OF_A_MISSPELLING;
        return (known || likely) && Spelling.within(edits, name, ours).isEmpty();
    }
}
