package dev.goldfish.service.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.goldfish.ProcessRunner;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Enumerates stubs that have the class names and the attributes of Gymnasium's spaces. */
class GymnasiumAdapterTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            discrete(3, start=-1)                                        | -1 0 1
            stub("MultiBinary", n=2, shape=(2,))                         | 0,0 0,1 1,0 1,1
            stub("MultiBinary", n=(1, 2), shape=(1, 2))                  | 0,0 0,1 1,0 1,1
            stub("MultiDiscrete", nvec=[1, 3], start=[5, -1])            | 5,-1 5,0 5,1
            stub("Tuple", spaces=(discrete(2), discrete(1, 7)))          | 0,7 1,7
            stub("Dict", spaces={"b": discrete(2), "a": discrete(1, 7)}) | 7,0 7,1
            stub("OneOf", spaces=(discrete(2), discrete(2)))             | is not supported
            stub("Box", shape=(2,))                                      | is not supported
            stub("MultiBinary", n=128, shape=(128,))                     | has more than 1,000,000 elements
            """)
    void enumeratesFiniteSpacesAndRejectsOthers(String space, String expectedOutput) {
        assumeTrue(ProcessRunner.isInstalled("python3"));
        String script = """
                import sys
                from gymnasium_adapter import format_element, list_elements
                def stub(name, **attributes): return type(name, (), attributes)()
                def discrete(n, start=0): return stub("Discrete", n=n, start=start, shape=())
                try: print(*map(format_element, list_elements(%s)))
                except SystemExit as error: print(str(error).split("> ")[1].split(";")[0])
                """.formatted(space);

        String output = ProcessRunner.runCommand(Path.of("examples"), "python3", "-B", "-c", script);

        assertThat(output.strip()).isEqualTo(expectedOutput);
    }
}
