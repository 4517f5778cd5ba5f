#include "engine/live/project/pasted/build_command.h"

#include "tests/support/scratch.h"

#include <gmock/gmock.h>

#include <random>

namespace lw {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class PastedBuild : public testing::Test {
protected:
    PastedBuild() {
        for (const char* folder : {"blur", "support", "my headers", "halide"}) {
            std::filesystem::create_directory(scratch_.path(folder));
        }
        for (const char* file :
             {"blur/blur.cpp", "blur/taps.cpp", "blur/main.cpp", "support/edge.cpp", "halide/Halide.h"}) {
            scratch_.write(file, "");
        }
    }

    BuildCommand read(std::string_view text) const { return read_build_command(text, scratch_.path("blur/blur.cpp")); }
    static std::string why_not(const BuildCommand& command, const std::string& words) {
        for (const BuildCommand::Omission& omission : command.left_out) {
            if (omission.words.find(words) != std::string::npos) {
                return omission.reason;
            }
        }
        return "it was not left out";
    }

    Scratch scratch_;
};

TEST_F(PastedBuild, AGeneratorsCommandLine) {
    const BuildCommand command =
        read("$ ./blur.generator -g blur -o bin -e static_library,h -f name target=host input.type=uint8 radius=3");
    EXPECT_EQ(command.generator, "blur");
    EXPECT_EQ(command.target, "host");
    EXPECT_EQ(command.bindings, (Bindings{{"input.type", "uint8"}, {"radius", "3"}}));
    ASSERT_EQ(command.left_out.size(), 1);
    EXPECT_EQ(command.left_out[0].words, "-o bin -e static_library,h -f name");
}

TEST_F(PastedBuild, ContinuationsQuotesAndCommentsAreAShells) {
    const Bindings expected{{"label", "two words"}, {"mode", "a;b"}, {"taps", "5"}};
    for (const char* text : {"gen -g blur \\\n\tlabel=\"two words\" 'mode=a;b' \\  \r\n taps=5 # radius=9",
                             "gen -g blur \\ label=two\\ words mode=a\\;b \\ taps=5 > log 2>&1",
                             "\xEF\xBB\xBFgen \xE2\x80\x93"
                             "g blur label=“two words”\u00A0mode=‘a;b’ taps=5"}) {
        const BuildCommand command = read(text);
        EXPECT_EQ(command.bindings, expected) << text;
        EXPECT_EQ(command.generator, "blur") << text;
    }
}

TEST_F(PastedBuild, AMakefilesRules) {
    const BuildCommand command = read(R"(RADIUS ?= 4
CXXFLAGS += -DTAPS=5 -I../support

$(GENERATOR_BIN)/blur.generator: blur.cpp taps.cpp $(GENERATOR_DEPS)
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) -g $(filter %.cpp,$^) -o $@ $(LIBHALIDE_LDFLAGS)

$(BIN)/%/blur.a: $(GENERATOR_BIN)/blur.generator
	$^ -g blur -e $(GENERATOR_OUTPUTS) -o $(@D) target=$*-no_runtime radius=$(RADIUS) depth=$(DEPTH)

$(BIN)/%/blur_auto.a: $(GENERATOR_BIN)/blur.generator
	$^ -g blur -o $(@D) target=$* radius=9 autoscheduler=Mullapudi2016

$(BIN)/%/test: main.cpp $(BIN)/%/blur.a
	$(CXX) -DTESTING main.cpp -o $@
)");
    EXPECT_EQ(command.bindings, (Bindings{{"radius", "4"}}));
    EXPECT_EQ(command.generator, "blur");
    EXPECT_EQ(command.target, "");
    EXPECT_EQ(command.project, (Project{{scratch_.path("blur/taps.cpp")}, {scratch_.path("support")}, {"TAPS=5"}}));
    EXPECT_EQ(why_not(command, "depth="), "the value of $(DEPTH) is not known");
    EXPECT_EQ(why_not(command, "target="), "the value of $* is not known");
    EXPECT_EQ(why_not(command, "$^ -g blur"), "only the first generator is taken");
}

TEST_F(PastedBuild, ACompilersLineBeforeTheGenerators) {
    const BuildCommand command = read(
        "g++ -g -std=c++17 blur/blur.cpp support/edge.cpp gone.cpp /opt/halide/tools/GenGen.cpp -I halide -I \"../my "
        "headers\" -isystem nowhere -DFAST -D 'NAME=\"a b\"' -DGONE -UGONE -lHalide -o gen && "
        "HL_TARGET=host-strict_float LD_LIBRARY_PATH=lib ./gen -g blur -o . autoscheduler=Adams2019 "
        "autoscheduler.parallelism=8");
    EXPECT_EQ(command.project,
              (Project{{scratch_.path("support/edge.cpp")}, {scratch_.path("my headers")}, {"FAST", "NAME=\"a b\""}}));
    EXPECT_EQ(command.target, "host-strict_float");
    EXPECT_THAT(command.bindings, IsEmpty());
    EXPECT_THAT(why_not(command, "gone.cpp -Inowhere"), HasSubstr("not found"));
    EXPECT_THAT(why_not(command, "GenGen.cpp -Ihalide"), HasSubstr("built in"));
    EXPECT_THAT(why_not(command, "autoscheduler=Adams2019 autoscheduler.parallelism=8"), HasSubstr("no autoscheduler"));
}

TEST_F(PastedBuild, CMakesCalls) {
    const BuildCommand command = read(R"(# The generators (two of them)
add_halide_generator(other.generator SOURCES main.cpp)
add_halide_library(other FROM other.generator PARAMS wrong=1)
set(SHARED radius=3 "input.type=uint8")
add_halide_generator(blur.generator SOURCES blur.cpp ${CMAKE_CURRENT_SOURCE_DIR}/taps.cpp LINK_LIBRARIES Halide::Tools)
target_include_directories(blur.generator PRIVATE ../support)
target_compile_definitions(blur.generator PRIVATE TAPS=5 -DFAST)
target_compile_definitions(test PRIVATE TESTING)
ADD_HALIDE_LIBRARY (blur_u8 FROM blur.generator
                   GENERATOR blur  # not PARAMS
                   PARAMS ${SHARED} "edge=clamp;taps=5" depth=${DEPTH}
                   FEATURES no_asserts warp_drive
                   FEATURES[arm-64-osx] arm_fp16
                   AUTOSCHEDULER Halide::Adams2019
                   STMT blur_stmt))");
    EXPECT_EQ(command.generator, "blur");
    EXPECT_EQ(command.target, "host-no_asserts");
    EXPECT_EQ(command.bindings, (Bindings{{"radius", "3"}, {"input.type", "uint8"}, {"edge", "clamp"}, {"taps", "5"}}));
    EXPECT_EQ(command.project,
              (Project{{scratch_.path("blur/taps.cpp")}, {scratch_.path("support")}, {"TAPS=5", "FAST"}}));
    EXPECT_EQ(why_not(command, "depth="), "the value of ${DEPTH} is not known");
    EXPECT_THAT(why_not(command, "warp_drive"), HasSubstr("warp_drive"));
    EXPECT_THAT(why_not(command, "Adams2019"), HasSubstr("no autoscheduler"));
    EXPECT_THAT(why_not(command, "arm_fp16"), HasSubstr("one platform"));
}

TEST_F(PastedBuild, ALibraryIsNamedAfterItsGeneratorUnlessItSays) {
    EXPECT_EQ(read("add_halide_library(blur FROM blur.generator)").generator, "blur");
    EXPECT_EQ(read("add_halide_library(blur FROM g TARGETS cmake-strict_float").target, "host-strict_float");
}

TEST_F(PastedBuild, BareLists) {
    const Bindings expected{{"input.type", "uint8"}, {"radius", "3"}};
    for (const char* text :
         {"input.type=uint8 radius=3", "input.type=uint8\nradius=3\n", "input.type=uint8;radius=3",
          "PARAMS input.type=uint8\n       radius=3)", "  PARAMS \"input.type=uint8\" radius=3 FEATURES debug",
          "-g blur input.type=uint8 radius=3", "GENERATOR_ARGS = input.type=uint8 radius=3"}) {
        EXPECT_EQ(read(text).bindings, expected) << text;
    }
}

TEST_F(PastedBuild, OfSeveralTargetsTheFirstThatRunsHereIsTaken) {
    const BuildCommand command = read("gen -g blur target=hexagon-32-noos,host,host-debug");
    EXPECT_EQ(command.target, "host");
    EXPECT_EQ(why_not(command, "host-debug"), "only one target is used at a time");
}

TEST_F(PastedBuild, OtherTextSaysNothing) {
    for (const char* text :
         {"", "Dear colleague, see below", "f(x, y) = x + y;", "ls -l", "A = $(A) $(A) $(A) $(A) $(A) $(A)\n$(A)"}) {
        EXPECT_TRUE(read(text).says_nothing()) << text;
    }
}

TEST_F(PastedBuild, AnyJumbleOfItsWordsIsReadToTheEnd) {
    const std::vector<std::string> pieces{" ",   " ",       "\n",     "\\",  "\"",     "'",  "$",
                                          "$(",  "${",      "$<",     ")",   "}",      "(",  "`",
                                          "#",   ";",       "=",      "-g",  "-I",     "-D", "a",
                                          "a=1", "target=", "PARAMS", "set", "export", "@",  "add_halide_library",
                                          "g++", "a.cpp"};
    std::mt19937 random(1);
    for (int round = 0; round < 5000; round++) {
        std::string text;
        for (auto count = random() % 12; count > 0; count--) {
            text += pieces[random() % pieces.size()];
        }
        for (const auto& [name, value] : read(text).bindings) {
            ASSERT_TRUE(!name.empty() && !value.empty()) << text;
        }
    }
}

} // namespace
} // namespace lw
