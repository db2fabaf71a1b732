package dev.goldfish.core.formats;

import static dev.goldfish.core.formats.ModelFileFixtures.POMDPX;
import static dev.goldfish.core.formats.ModelFileFixtures.assertRejected;
import static dev.goldfish.core.formats.ModelFileFixtures.describeModel;
import static dev.goldfish.core.formats.ModelFileFixtures.formatRow;
import static dev.goldfish.core.formats.ModelFileFixtures.listRewards;
import static dev.goldfish.core.formats.ModelFileFixtures.parseModel;
import static dev.goldfish.core.formats.ModelFileFixtures.replaceOnce;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.goldfish.core.model.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PomdpxFormatTest {
    /** {@code lamp1} depends on {@code switch1} but is declared before it. The declarations follow the tables. */
    private static final String FACTORED_MODEL = """
            <pomdpx>
            <StateTransitionFunction>
            <CondProb><Var>lamp1</Var><Parent>switch1</Parent><Parameter>
            <Entry><Instance>- -</Instance><ProbTable>0.25 0.75 1 0</ProbTable></Entry></Parameter></CondProb>
            <CondProb><Var>switch1</Var><Parent>null</Parent><Parameter>
            <Entry><Instance>*</Instance><ProbTable>0.5</ProbTable></Entry></Parameter></CondProb>
            </StateTransitionFunction>
            <ObsFunction><CondProb><Var>glow</Var><Parent>lamp1</Parent><Parameter>
            <Entry><Instance>- -</Instance><ProbTable>1 0 0.5 0.5</ProbTable></Entry></Parameter></CondProb></ObsFunction>
            <RewardFunction>
            <Func><Var>light</Var><Parent>glow foot</Parent><Parameter>
            <Entry><Instance>o1 -</Instance><ValueTable>10 20</ValueTable></Entry></Parameter></Func>
            <Func><Var>rent</Var><Parent>null</Parent><Parameter>
            <Entry><Instance/><ValueTable>-1</ValueTable></Entry></Parameter></Func>
            </RewardFunction>
            <Variable>
            <StateVar vnamePrev="lamp0" vnameCurr="lamp1"><ValueEnum>dark lit</ValueEnum></StateVar>
            <StateVar vnamePrev="switch0" vnameCurr="switch1" fullyObs="true"><NumValues>2</NumValues></StateVar>
            <ActionVar vname="hand"><NumValues>2</NumValues></ActionVar>
            <ActionVar vname="foot"><ValueEnum>1 2</ValueEnum></ActionVar>
            <ObsVar vname="glow"><NumValues>2</NumValues></ObsVar>
            <RewardVar vname="light"/><RewardVar vname="rent"/>
            </Variable>
            </pomdpx>
            """;

    @Test
    void flattensVariablesInRowMajorOrder() {
        Model model = parseModel(FACTORED_MODEL).model();
        assertThat(model.getStates()).containsExactly("dark_s0", "dark_s1", "lit_s0", "lit_s1");
        assertThat(model.getSpaces().getActions()).containsExactly("a0_1", "a0_2", "a1_1", "a1_2");
        assertThat(model.getSpaces().getObservations()).containsExactly("s0_o0", "s0_o1", "s1_o0", "s1_o1");
        assertThat(formatRow(model.getTransitions(), 0)).containsExactly("0=0.125", "1=0.5", "2=0.375");
        assertThat(formatRow(model.getEmissions(), 3)).containsExactly("2=0.5", "3=0.5");
        assertThat(listRewards(model, 1, 0)).containsExactly(-1.0, -1.0, -1.0, 19.0);
    }

    @Test
    void warnsAboutMissingAndSubstitutedElements() {
        assertThat(String.join("\n", parseModel(FACTORED_MODEL).warnings()))
                .contains("no <Discount>", "no <InitialStateBelief>");
        assertThat(parseModel(POMDPX.replace("ValueTable", "ProbTable")).warnings())
                .singleElement()
                .asString()
                .contains("line 23", "read as a ValueTable");
    }

    @Test
    void modelWithoutObsVarObservesStart() {
        String withoutObsVar = POMDPX.replaceAll("(?s)<ObsVar.*</ObsVar>|<ObsFunction>.*</ObsFunction>", "");
        assertThat(parseModel(withoutObsVar).model().getSpaces().getObservations())
                .containsExactly("none");
        Model fullyObservedModel = parseModel(replaceOnce(withoutObsVar, "\"is\"", "\"is\" fullyObs=\"1\""))
                .model();
        assertThat(fullyObservedModel.getSpaces().getObservations()).containsExactly("cold", "warm");
        assertThat(fullyObservedModel.getSpaces().isStartObserved()).isTrue();
    }

    @Test
    void numbersActionsIfJoinedNamesCollide() {
        ParsedModel parsed = parseModel(replaceOnce(
                        FACTORED_MODEL, "\"hand\"><NumValues>2</NumValues>", "\"hand\"><ValueEnum>a a_b</ValueEnum>")
                .replace(">1 2<", ">b_c c<"));
        assertThat(parsed.model().getSpaces().getActions()).containsExactly("0", "1", "2", "3");
        assertThat(parsed.warnings()).anyMatch(warning -> warning.startsWith("The actions are numbered"));
    }

    @Test
    void usesDeclaredEncodingUnlessByteOrderMarkIsPresent() {
        String nonAsciiXml = POMDPX.replace("cold", "kühl");
        String xmlDeclaringLatin1 = replaceOnce(nonAsciiXml, "?>", " encoding=\"ISO-8859-1\"?>");
        assertThat(parseModel(xmlDeclaringLatin1.getBytes(ISO_8859_1)).model().getStates())
                .contains("kühl");
        assertThat(parseModel("\uFEFF" + xmlDeclaringLatin1).model().getStates())
                .contains("kühl");
        assertRejected(replaceOnce(nonAsciiXml, "?>", " encoding=\"Klingon\"?>"))
                .contains("Unsupported encoding: Klingon");
    }

    @ParameterizedTest
    @CsvSource({"tigré, true", "мел, true", "¥, true", "Åsa, false", "àpart, false", "温かい, false"})
    void detectsUtf8DeclaredAsLatin1(String name, boolean isAccepted) {
        String xml = replaceOnce(POMDPX.replace("cold", name), "?>", " encoding=\"ISO-8859-1\"?>");
        String expectedAdvice = "seems to be saved as UTF-8 but declares ISO-8859-1";
        if (isAccepted) {
            assertThat(parseModel(xml).warnings()).singleElement().asString().contains(expectedAdvice);
        } else {
            assertRejected(xml).contains(expectedAdvice);
        }
    }

    @Test
    void validLatin1ProducesNoWarning() {
        String xml = replaceOnce(POMDPX, "?>", " encoding=\"ISO-8859-1\"?>")
                .replace("cold warm", "gelé\u00A020°")
                .replace("cold", "gelé")
                .replace("warm", "20°");
        ParsedModel parsed = parseModel(xml.getBytes(ISO_8859_1));
        assertThat(parsed.model().getStates()).containsExactly("gelé", "20°");
        assertThat(parsed.warnings()).isEmpty();
    }

    @Test
    void acceptsSpaceInRewardVariableName() {
        assertThat(describeModel(parseModel(POMDPX.replace("pay", "the pay")).model()))
                .isEqualTo(describeModel(parseModel(POMDPX).model()));
    }

    @Test
    void rejectsCommentBeforeXmlDeclaration() {
        assertRejected("<!-- comment -->\n" + POMDPX).startsWith("line 2: the declaration <?xml ...?> must precede");
    }

    @Test
    void joinsTokensSplitAcrossTextEvents() {
        String withSplitTokens =
                replaceOnce(POMDPX, "0.2 0.8", "0.<!-- a comment -->2" + " ".repeat(20_000) + "<![CDATA[0.]]>&#56;");
        String withDescription =
                replaceOnce(withSplitTokens, "<Discount>", "<Description>A <b>pot</b>.</Description><Discount>");
        assertThat(describeModel(parseModel(withDescription).model()))
                .isEqualTo(describeModel(parseModel(POMDPX).model()));
    }

    @Test
    void rejectsExternalEntityAndXInclude(@TempDir Path tempDirectory) throws IOException {
        Path discountFile = Files.writeString(tempDirectory.resolve("discount"), "0.9");
        String doctype = "<!DOCTYPE pomdpx [<!ENTITY d SYSTEM \"" + discountFile.toUri() + "\">]><pomdpx";
        assertRejected(replaceOnce(replaceOnce(POMDPX, "0.9", "&d;"), "<pomdpx", doctype))
                .contains("DOCTYPE");
        assertRejected(replaceOnce(
                        POMDPX, "<Discount>0.9</Discount>", "<xi:include href=\"" + discountFile.toUri() + "\"/>"))
                .contains("no element \"xi:include\"");
    }

    @Test
    void suggestsNumValuesForCountInValueEnum() {
        assertRejected(replaceOnce(POMDPX, "cold warm", "2"))
                .isEqualTo(
                        "line 11: the ProbTable of was has 2 numbers and needs 1, since the ValueEnum on line 5 declares one value, named \"2\"; for 2 values write <NumValues>2</NumValues>.");
    }

    @Test
    void rejectsCyclicParents() {
        assertRejected(replaceOnce(replaceOnce(FACTORED_MODEL, "null", "lamp1"), ">*<", ">* *<"))
                .contains("[lamp1, switch1] form a cycle");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0.2 0.8          | 0.2 0.7            | line 16: is of stir, cold sums to 0.9
            0.25 0.75        | 0 0                | line 11: the start distribution <InitialStateBelief> for was sums to 0
            0.2 0.8          | 0.2 0.8 0          | line 16: the ProbTable of is has 3 numbers and needs 2
            0.2 0.8          | uniform 1          | must be the only token
            0.2 0.8          | identity           | identity requires an Instance with two -
            stir cold -      | stir -             | the Instance of is has 2 values; expected 3
            stir cold -      | stir hot -         | was has no value "hot"
            * * -            | wait * -           | is has no row for act stir, was warm
            type="TBL"       | type="DD"          | the Parameter of is has the unsupported type "DD"; convert it to a table with type="TBL"
            <Var>is<         | <Var>was<          | was is a vnamePrev, but the Var in <StateTransitionFunction> must be a vnameCurr
            act is<          | act was<           | cannot be a parent in <ObsFunction>
            act is<          | act act<           | listed twice
            act is<          | act iss<           | there is no variable "iss"
            <Parent>null</Parent> | ''            | <Parent> (null if there is none)
            <Instance>-</Instance> | ''           | an Entry requires one Instance
            vname="pay"/>    | vname="pay"/><RewardVar vname="tip"/> | <RewardFunction> requires a Func for tip
            vname="pay"      | vname="act"        | "act" is declared twice
            vnameCurr="is"   | ''                 | requires the attribute vnameCurr
            vnameCurr="is"   | vnameCurr="is" fullyObs="True" | case-sensitive
            <RewardVar vname="pay"/> | ''         | requires at least one
            <ValueEnum>low high</ValueEnum> | <NumValues>0</NumValues> | expected a positive integer
            <Discount>0.9</Discount> | <Horizon/> | line 3: there is no element "Horizon"
            <Discount>0.9</Discount> | 0.9        | unexpected text "0.9"
            </Discount>      | </Discount><Discount/> | duplicate element <Discount>
            </Discount>      | </discount>        | line 3: the XML is not well formed
            </pomdpx>        | </pomdpx><pomdpx/> | not well formed
            """)
    void rejectsInvalidXmlWithLocationAndCause(String target, String replacement, String expectedMessage) {
        assertRejected(replaceOnce(POMDPX, target, replacement)).contains(expectedMessage);
    }
}
