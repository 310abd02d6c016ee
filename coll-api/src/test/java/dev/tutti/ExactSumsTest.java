package dev.tutti;

import static dev.tutti.Refusals.assertRefused;
import static java.lang.Double.MAX_VALUE;
import static java.lang.Double.MIN_NORMAL;
import static java.lang.Double.MIN_VALUE;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ExactSumsTest {
    /** Boxed, so that comparisons go by the bits. */
    private static Double sum(double... terms) {
        ExactSums sums = new ExactSums(3);
        for (double term : terms) {
            sums.add(1, term);
        }
        assertThat(new double[] {sums.get(0), sums.get(2)}).containsOnly(0);
        return sums.get(1);
    }

    private static void assertExact(double... terms) {
        BigDecimal exact = Arrays.stream(terms).mapToObj(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
        assertThat(sum(terms)).as(() -> Arrays.toString(terms)).isEqualTo(Double.valueOf(exact.doubleValue()));
    }

    @Test
    void randomTermsOfAnyRangeGiveTheRoundedSumOfBigDecimals() {
        Random random = new Random(1);
        for (int round = 0; round < 3_000; round++) {
            int least = random.nextInt(-1130, 1024);
            int spread = 1 << random.nextInt(12);
            double[] terms = new double[random.nextInt(1, 9)];
            for (int i = 0; i < terms.length; i++) {
                // Short fractions make ties, and negated terms cancel.
                double fraction = random.nextBoolean() ? random.nextDouble(-1, 1) : random.nextInt(-3, 4) / 4.0;
                terms[i] = i > 0 && random.nextInt(4) == 0
                        ? -terms[random.nextInt(i)]
                        : Math.scalb(fraction, Math.min(1024, least + random.nextInt(spread)));
            }
            assertExact(terms);
        }
    }

    @Test
    void aTieGoesToEvenUnlessAnyLowerBitBreaksIt() {
        for (int exponent = 0; exponent < 32; exponent++) {
            for (double sign : new double[] {1, -1}) {
                double even = Math.scalb(sign, exponent);
                double half = sign * Math.ulp(even) / 2;
                assertExact(even, half);
                assertExact(even + 2 * half, half);
                for (int lower = 1; lower < 100; lower++) {
                    assertExact(even, half, Math.scalb(half, -lower));
                    assertExact(even + 2 * half, half, -Math.scalb(half, -lower));
                }
            }
        }
    }

    @Test
    void onlyTheFinalSumOverflowsOrCancels() {
        assertThat(sum(MAX_VALUE, MAX_VALUE, MIN_VALUE, -MAX_VALUE, -MAX_VALUE)).isEqualTo(MIN_VALUE);
        assertThat(sum(MAX_VALUE, Math.ulp(MAX_VALUE) / 2)).isEqualTo(POSITIVE_INFINITY);
        assertThat(sum(MAX_VALUE, Math.ulp(MAX_VALUE) / 2, -MIN_VALUE)).isEqualTo(MAX_VALUE);
        assertThat(sum(-MAX_VALUE, -MAX_VALUE)).isEqualTo(NEGATIVE_INFINITY);
        assertThat(sum(MIN_NORMAL, -MIN_VALUE)).isEqualTo(Math.nextDown(MIN_NORMAL));
        assertThat(sum(-1, 1, -0.0)).isEqualTo(Double.valueOf(0));
    }

    @Test
    void infinitiesAndNanCountAsInPlainAddition() {
        assertThat(sum(1, NaN, 2)).isNaN();
        assertThat(sum(POSITIVE_INFINITY, NEGATIVE_INFINITY)).isNaN();
        assertThat(sum(MAX_VALUE, MAX_VALUE, NEGATIVE_INFINITY)).isEqualTo(NEGATIVE_INFINITY);
        assertThat(sum(POSITIVE_INFINITY, -1, POSITIVE_INFINITY)).isEqualTo(POSITIVE_INFINITY);
    }

    @Test
    void manyTermsOfOneSignDoNotOverflowTheirDigits() {
        for (double term : new double[] {Math.nextDown(2.0), -Math.nextDown(2.0), 0.1, MAX_VALUE / 0x1p20}) {
            double[] terms = new double[50_000];
            Arrays.fill(terms, term);
            assertThat(sum(terms)).isEqualTo(term * terms.length);

            // Terms that no two doubles can hold together send the others to the digits.
            for (int i = 0; i < terms.length; i += 100) {
                System.arraycopy(new double[] {1e-100, 1e-200, 1e-300, -1e-100, -1e-200, -1e-300}, 0, terms, i, 6);
            }
            assertThat(sum(terms)).isEqualTo(term * 47_000);
        }
    }

    @Test
    void clearForgetsEveryTerm() {
        ExactSums sums = new ExactSums(1);
        sums.add(0, NaN);
        sums.add(0, 1e300);
        sums.clear();
        sums.add(0, 2);
        assertThat(sums.get(0)).isEqualTo(2);
    }

    @Test
    void aSumThatDoesNotExistIsRefused() {
        ExactSums sums = new ExactSums(2);
        assertThatThrownBy(() -> sums.get(2)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> sums.add(2, 1)).isInstanceOf(IndexOutOfBoundsException.class);
        sums.add(0, 1);
        assertThatThrownBy(() -> sums.add(-1, 1)).isInstanceOf(IndexOutOfBoundsException.class);
        assertRefused("length", "negative", () -> new ExactSums(-1));
    }
}
