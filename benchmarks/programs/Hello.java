import dev.tutti.Job;
import dev.tutti.Tutti;

/** The least that a job can do. */
final class Hello {
    void main() {
        try (Job job = Tutti.join()) {
            IO.println("Hello from rank " + job.world().rank());
        }
    }
}
