package dev.tutti.coll;

import dev.tutti.mca.Component;
import java.util.List;

/**
 * A plugin that adds algorithms to the {@code tuned} component, where users force them or name them in rules. The
 * algorithms read its {@linkplain #parameters parameters} from {@link Shape#parameters}.
 */
public interface AlgorithmComponent extends Component {
    /** The framework's name, which is also the parameter that lists the components to use. */
    String FRAMEWORK = "algorithm";

    @Override
    default String framework() {
        return FRAMEWORK;
    }

    /** Returns its algorithms. Each needs a name that no other algorithm of its kind has. */
    List<Algorithm> algorithms();
}
