package dev.tutti.transport.verbs.ibv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** Has the C compiler check each size, offset and constant against the installed {@code verbs.h}. */
@Needs({Tool.GCC, Tool.VERBS_HEADER})
class HeaderTest {
    @Test
    void everyStructIsLaidOutAsInTheHeader() throws Exception {
        List<String> claims = new ArrayList<>();
        for (Class<?> layout : Structs.class.getDeclaredClasses()) {
            String struct = "struct ibv" + lower(layout.getSimpleName().replaceAll("[A-Z]", "_$0"));
            for (var constant : layout.getDeclaredFields()) {
                if (constant.get(null) instanceof Field field) {
                    String member = lower(constant.getName()).replace("__", ".");
                    claims.add("offsetof(%s, %s) == %d".formatted(struct, member, field.offset()));
                    claims.add("sizeof(((%s *) 0)->%s) == %d".formatted(struct, member, field.size()));
                } else {
                    claims.add("sizeof(%s) == %d".formatted(struct, constant.getInt(null)));
                }
            }
        }

        assertThat(claims).contains("offsetof(struct ibv_sge, lkey) == 12");
        assertThat(objections(claims)).isEmpty();
    }

    @Test
    void everyConstantHasTheHeadersValue() throws Exception {
        List<String> claims = new ArrayList<>();
        for (var constant : Constants.class.getDeclaredFields()) {
            claims.add("IBV_" + constant.getName() + " == " + constant.getInt(null));
        }

        assertThat(claims).contains("IBV_WC_SUCCESS == 0");
        assertThat(objections(claims)).isEmpty();
    }

    @Test
    void theCompilerObjectsToAFalseClaim() throws Exception {
        assertThat(objections(List.of("sizeof(struct ibv_sge) == 1"))).contains("static assertion failed");
    }

    private static String objections(List<String> claims) throws IOException, InterruptedException {
        Process gcc = new ProcessBuilder("gcc", "-fsyntax-only", "-fmax-errors=10", "-xc", "-")
                .redirectErrorStream(true)
                .start();
        try (var source = gcc.outputWriter(UTF_8)) {
            source.write("#include <stddef.h>\n#include <infiniband/verbs.h>\n");
            for (String claim : claims) {
                source.write("_Static_assert(%s, \"%s\");\n".formatted(claim, claim));
            }
        }
        String output = new String(gcc.getInputStream().readAllBytes(), UTF_8);
        return gcc.waitFor() == 0 ? "" : "gcc failed: " + output;
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
