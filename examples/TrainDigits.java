// Trains a network with one hidden layer to read hand-written digits. Each rank finds the gradient
// on its share of every batch. The output layer's is summed while the hidden layer's is computed.
//
//     ./tutti run -n 4 examples/TrainDigits.java examples/data/digits.csv \
//         examples/data/digit-labels.csv [--exact] [--epochs N] [--checkpoint FILE]
//
// With --exact, any number of ranks reaches the same weights, bit for bit. With --checkpoint, the
// weights are saved after each epoch, and a later run goes on from them.

import dev.tutti.*;

static final String USAGE =
        "usage: TrainDigits.java IMAGES.csv LABELS.csv [--exact] [--epochs N] [--checkpoint FILE]";
static final int PIXELS = 64;
static final int HIDDEN = 32;
static final int CLASSES = 10;
static final int BATCH = 64;
static final float RATE = 0.5f;

record Image(float[] pixels, int label) {}

boolean exact;
int epochs = 30;
Path checkpoint;

Communicator world;
Layer hidden;
Layer output;

void main(String[] args) throws IOException {
    try (Job job = Tutti.join();
            ExecutorService background = Executors.newSingleThreadExecutor()) {
        world = job.world();
        try {
            parseOptions(args);
            List<Image> images = read(Path.of(args[0]), Path.of(args[1]));
            Random random = new Random(1); // all ranks begin with the same weights
            hidden = new Layer(PIXELS, HIDDEN, random, background);
            output = new Layer(HIDDEN, CLASSES, random, background);
            int heldOut = images.size() / 5;
            train(images.subList(0, images.size() - heldOut));
            test(images.subList(images.size() - heldOut, images.size()));
        } catch (IllegalArgumentException badInput) {
            if (world.rank() == 0) { // all ranks read the same input, so one speaks for them
                System.err.println(badInput.getMessage());
                System.exit(2);
            }
        }
    }
}

void train(List<Image> images) throws IOException {
    float[] epochsDone = {0};
    Data state = Data.of(List.of(epochsDone, hidden.weights, output.weights));
    if (checkpoint != null && Files.exists(checkpoint)) {
        require(
                Files.size(checkpoint) == state.bytes(),
                "%s is no checkpoint of this network",
                checkpoint);
        Data.of(Files.readAllBytes(checkpoint)).copyTo(state);
        say("going on after epoch %.0f", epochsDone[0]);
    }
    while (epochsDone[0] < epochs) {
        List<Image> shuffled = new ArrayList<>(images);
        Collections.shuffle(shuffled, new Random((long) epochsDone[0]));
        shuffled.stream().gather(Gatherers.windowFixed(BATCH)).forEach(this::step);
        epochsDone[0]++;
        if (checkpoint != null) {
            long first = start(world.rank(), state.count());
            world.writeOrdered(
                    checkpoint, state.slice(first, start(world.rank() + 1, state.count()) - first));
        }
    }
}

void step(List<Image> batch) {
    List<Image> mine = share(batch);
    float[][] features = new float[mine.size()][];
    float[][] errors = new float[mine.size()][];
    for (int i = 0; i < mine.size(); i++) {
        features[i] = relu(hidden.forward(mine.get(i).pixels()));
        errors[i] = softmax(output.forward(features[i]));
        errors[i][mine.get(i).label()] -= 1;
        output.addGradient(errors[i], features[i]);
    }
    Runnable awaitOutput = output.gradient.startSum();
    for (int i = 0; i < mine.size(); i++) {
        hidden.addGradient(output.backward(errors[i], features[i]), mine.get(i).pixels());
    }
    Runnable awaitHidden = hidden.gradient.startSum();
    awaitOutput.run();
    output.descend();
    awaitHidden.run();
    hidden.descend();
}

void test(List<Image> images) {
    ExactSums loss = new ExactSums(1);
    int right = 0;
    for (Image image : share(images)) {
        float[] chances = softmax(output.forward(relu(hidden.forward(image.pixels()))));
        loss.add(0, -StrictMath.log(chances[image.label()]));
        right += chances[image.label()] == max(chances) ? 1 : 0;
    }
    world.allreduce(loss);
    say("right %d of %d held-out images", world.allreduce(right, Op.SUM), images.size());
    say("loss %.4f", loss.get(0) / images.size());
    say(
            "hash of the weights %08x",
            Arrays.deepHashCode(new float[][][] {hidden.weights, output.weights}));
}

/** A dense layer. Each output has a row of weights, of which the last is its bias. */
class Layer {
    final int inputs;
    final float[][] weights;
    final Gradient gradient;

    Layer(int inputs, int outputs, Random random, Executor background) {
        this.inputs = inputs;
        weights = new float[outputs][inputs + 1];
        for (float[] row : weights) {
            for (int in = 0; in < inputs; in++) {
                row[in] = (float) (random.nextGaussian() / Math.sqrt(inputs));
            }
        }
        int length = outputs * (inputs + 1);
        gradient =
                exact
                        ? new ExactGradient(world, new ExactSums(length), background)
                        : new FloatGradient(world, new float[length]);
    }

    float[] forward(float[] input) {
        float[] result = new float[weights.length];
        for (int out = 0; out < result.length; out++) {
            result[out] = weights[out][inputs];
            for (int in = 0; in < inputs; in++) {
                result[out] += weights[out][in] * input[in];
            }
        }
        return result;
    }

    /** Returns the errors before the ReLU that made the input. */
    float[] backward(float[] errors, float[] input) {
        float[] result = new float[inputs];
        for (int out = 0; out < errors.length; out++) {
            for (int in = 0; in < inputs; in++) {
                result[in] += input[in] > 0 ? errors[out] * weights[out][in] : 0;
            }
        }
        return result;
    }

    void addGradient(float[] errors, float[] input) {
        for (int out = 0, index = 0; out < errors.length; out++) {
            for (int in = 0; in < inputs; in++) {
                gradient.add(index++, errors[out] * input[in]);
            }
            gradient.add(index++, errors[out]);
        }
    }

    void descend() {
        int index = 0;
        for (float[] row : weights) {
            for (int in = 0; in < row.length; in++) {
                row[in] -= RATE / BATCH * gradient.get(index++);
            }
        }
        gradient.clear();
    }
}

/** A sum over the images of a batch, for each weight. */
interface Gradient {
    void add(int index, float term);

    /** Starts to add the other ranks' terms, and returns what waits for that. */
    Runnable startSum();

    float get(int index);

    void clear();
}

/** The usual way. Its last bits depend on how the images were dealt. */
record FloatGradient(Communicator world, float[] sums) implements Gradient {
    @Override
    public void add(int index, float term) {
        sums[index] += term;
    }

    @Override
    public Runnable startSum() {
        return world.start(Collective.allreduce(Data.of(sums), Op.SUM))::await;
    }

    @Override
    public float get(int index) {
        return sums[index];
    }

    @Override
    public void clear() {
        Arrays.fill(sums, 0);
    }
}

/**
 * Its allreduce blocks, so it runs on another thread. One thread for all layers keeps their calls
 * in order.
 */
record ExactGradient(Communicator world, ExactSums sums, Executor background) implements Gradient {
    @Override
    public void add(int index, float term) {
        sums.add(index, term);
    }

    @Override
    public Runnable startSum() {
        return CompletableFuture.runAsync(() -> world.allreduce(sums), background)::join;
    }

    @Override
    public float get(int index) {
        return (float) sums.get(index);
    }

    @Override
    public void clear() {
        sums.clear();
    }
}

float[] relu(float[] values) {
    for (int i = 0; i < values.length; i++) {
        values[i] = Math.max(0, values[i]);
    }
    return values;
}

/** Uses StrictMath, whose bits are the same on every processor. */
float[] softmax(float[] values) {
    float top = max(values);
    float total = 0;
    for (int i = 0; i < values.length; i++) {
        values[i] = (float) StrictMath.exp(values[i] - top);
        total += values[i];
    }
    for (int i = 0; i < values.length; i++) {
        values[i] /= total;
    }
    return values;
}

float max(float[] values) {
    float top = values[0];
    for (float value : values) {
        top = Math.max(top, value);
    }
    return top;
}

List<Image> share(List<Image> images) {
    return images.subList(
            start(world.rank(), images.size()), start(world.rank() + 1, images.size()));
}

int start(int rank, long count) {
    return (int) (count * rank / world.size());
}

void parseOptions(String[] args) {
    require(args.length >= 2 && !args[0].startsWith("--") && !args[1].startsWith("--"), USAGE);
    for (int i = 2; i < args.length; i++) {
        if (args[i].equals("--exact")) {
            exact = true;
        } else if (args[i].equals("--checkpoint") && i + 1 < args.length) {
            checkpoint = Path.of(args[++i]);
        } else {
            require(
                    args[i].equals("--epochs")
                            && i + 1 < args.length
                            && args[i + 1].matches("\\d{1,6}"),
                    "cannot use %s; " + USAGE,
                    args[i]);
            epochs = Integer.parseInt(args[++i]);
        }
    }
}

List<Image> read(Path imageFile, Path labelFile) {
    double[][] rows = Csv.read(imageFile);
    double[][] labels = Csv.read(labelFile);
    require(
            rows[0].length == PIXELS,
            "%s has %d numbers in a row, but an image has %d pixels",
            imageFile,
            rows[0].length,
            PIXELS);
    require(
            labels[0].length == 1,
            "%s has %d numbers in a row, but must have one",
            labelFile,
            labels[0].length);
    require(
            rows.length == labels.length,
            "%s has %d images, but %s has %d labels",
            imageFile,
            rows.length,
            labelFile,
            labels.length);
    require(rows.length >= 5, "%s needs at least 5 images, as a fifth is held out", imageFile);
    List<Image> images = new ArrayList<>();
    for (int i = 0; i < rows.length; i++) {
        float[] pixels = new float[PIXELS];
        for (int j = 0; j < PIXELS; j++) {
            require(
                    rows[i][j] >= 0 && rows[i][j] <= 16,
                    "%s: image %d has the pixel %s, which is not from 0 to 16",
                    imageFile,
                    i + 1,
                    rows[i][j]);
            pixels[j] = (float) rows[i][j] / 16;
        }
        double label = labels[i][0];
        require(
                label == (int) label && label >= 0 && label < CLASSES,
                "%s: label %d is %s, which is no digit",
                labelFile,
                i + 1,
                label);
        images.add(new Image(pixels, (int) label));
    }
    return images;
}

void say(String format, Object... details) {
    if (world.rank() == 0) {
        IO.println(String.format(Locale.ROOT, format, details));
    }
}

void require(boolean condition, String problem, Object... details) {
    if (!condition) {
        throw new IllegalArgumentException(problem.formatted(details));
    }
}
