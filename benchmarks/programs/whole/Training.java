import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.Request;

/** Training steps: each layer's gradient is reduced while the next is computed. */
final class Training {
    static final int LAYERS = 16;
    static final float RATE = 0.001f;

    private Training() {}

    static double run(Communicator world, int steps) {
        float[][] weights = new float[LAYERS][];
        float[][] gradients = new float[LAYERS][];
        for (int layer = 0; layer < LAYERS; layer++) {
            weights[layer] = new float[length(layer)];
            gradients[layer] = new float[length(layer)];
        }
        Request[] pending = new Request[LAYERS];
        for (int step = 0; step < steps; step++) {
            for (int layer = 0; layer < LAYERS; layer++) {
                gradient(weights[layer], gradients[layer], world.rank());
                pending[layer] = world.start(Collective.allreduce(Data.of(gradients[layer]), Op.SUM));
            }
            Request.awaitAll(pending);
            for (int layer = 0; layer < LAYERS; layer++) {
                descend(weights[layer], gradients[layer]);
            }
        }
        return weights[0][7];
    }

    /** Matrices and their biases alternate. */
    static int length(int layer) {
        return layer % 2 == 0 ? 65536 : 256;
    }

    static void gradient(float[] weights, float[] gradient, float target) {
        for (int i = 0; i < weights.length; i++) {
            gradient[i] = weights[i] - target;
        }
    }

    static void descend(float[] weights, float[] gradient) {
        for (int i = 0; i < weights.length; i++) {
            weights[i] -= RATE * gradient[i];
        }
    }
}
