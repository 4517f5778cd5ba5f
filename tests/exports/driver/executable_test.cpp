#include "app/files/data_files.h"
#include "app/files/npy.h"
#include "engine/live/system/files.h"
#include "tests/exports/driver/exported_program.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace lw {
namespace {

using namespace std::string_literals;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

std::string npy_of(int version, const std::string& header, const std::string& elements) {
    const std::string length{static_cast<char>(header.size()), 0, 0, 0};
    return "\x93NUMPY"s + static_cast<char>(version) + '\0' + length.substr(0, version == 1 ? 2 : 4) + header +
           elements;
}

std::string npy_dictionary(const std::string& type, const std::string& shape, bool is_fortran = false) {
    return fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n", type, is_fortran ? "True" : "False",
                       shape);
}

/// Building takes far longer than running, so each test asks many things of one program.
class ExportedExecutable : public testing::Test {
protected:
    std::vector<double> values_in(const std::string& file) const {
        return values_of(*read_data_file(scratch_.path(file)).array);
    }

    void expect_refusal(const std::vector<std::string>& words, int status, const std::string& cause) const {
        const Outcome outcome = program_.run(words);
        EXPECT_EQ(outcome.status, status) << cause << '\n' << outcome.err;
        EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("pair_sum: error: "), HasSubstr(cause)));
        EXPECT_EQ(outcome.out, "");
    }

    Scratch scratch_;
    ExportedProgram program_{scratch_, scratch_.write("pair_sum.cpp", pair_sum_generator), "executable", true};
};

TEST_F(ExportedExecutable, ReadsFilesAsNumPyWritesThemAndRefusesOthersWithTheCause) {
    const std::string rows = "\1\0\2\0\3\0\4\0\5\0\0\1"s;
    const std::string plain = npy_of(1, npy_dictionary("<i2", "(2, 3)"), rows);
    for (const std::string& bytes :
         {plain, npy_of(2, npy_dictionary("<i2", "(2, 3)"), rows), npy_of(3, npy_dictionary("=i2", "(2,3,)"), rows),
          npy_of(1, R"({"shape": (2, 3), "fortran_order": False, "descr": "<i2"})", rows),
          npy_of(1, npy_dictionary(">i2", "(2, 3)"), "\0\1\0\2\0\3\0\4\0\5\1\0"s),
          npy_of(1, npy_dictionary(">i2", "(2, 3)", true), "\0\1\0\4\0\2\0\5\0\3\1\0"s)}) {
        scratch_.write("my input.npy", bytes);
        const Outcome outcome = program_.run({"input=my input.npy", "bias=0", "sum=sum.npy"});
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_THAT(values_in("sum.npy"), ElementsAre(3, 5, 9, 261)) << bytes;
    }
    for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
             {"", "is empty"},
             {"1,2,3\n", "is not a .npy file"},
             {"\x89PNG\r\n", "is a picture"},
             {"PK\3\4", "is an archive"},
             {plain.substr(0, plain.size() - 3), "is cut short by 3 bytes"},
             {plain.substr(0, 20), "is cut short"},
             {npy_of(4, npy_dictionary("<i2", "(2, 3)"), rows), "version 4"},
             {npy_of(1, npy_dictionary("<u2", "(2, 3)"), rows), "its type is int16, but 'bad.npy' holds uint16"},
             {npy_of(1, npy_dictionary("<f2", "(2, 3)"), rows), "the NumPy type 'f2'"},
             {npy_of(1, npy_dictionary("<i2", "(6,)"), rows), "it has 2 dimensions, but 'bad.npy' has 1"},
             {npy_of(1, npy_dictionary("<i2", "(0, 3)"), ""), "is empty (3,0)"},
             {npy_of(1, npy_dictionary("<i2", "(-2, 3)"), rows), "the extent '-2'"},
             {npy_of(1, npy_dictionary("<i2", "(2000000000, 2000000000)"), rows), "2 GiB"},
             {npy_of(1, "{'descr': [('a', '<i2')]}", rows), "records"},
             {npy_of(1, "{'descr': '<i2'}", rows), "damaged header"}}) {
        scratch_.write("bad.npy", bytes);
        expect_refusal({"input=bad.npy", "sum=sum.npy"}, 1, cause);
    }
    EXPECT_THAT(values_in("sum.npy"), ElementsAre(3, 5, 9, 261));
}

TEST_F(ExportedExecutable, TellsBadDataFromWrongUsage) {
    expect_refusal({"imput=noise:4,4"}, 1, "the names are input, bias, gain, sum, pair.0, pair.1");
    expect_refusal({"width=8"}, 1, "'width' is a GeneratorParam, which was fixed at export as '4'");
    expect_refusal({"pair=p.npy"}, 1, "is a Tuple");
    expect_refusal({"bias=11"}, 1, "11 is above its maximum, 10");
    expect_refusal({"bias=1.5"}, 1, "'1.5' is not a int32");
    expect_refusal({"gain=0,5"}, 1, "'0,5' is not a float32");
    expect_refusal({"input=missing.npy"}, 1, "cannot read 'missing.npy'");
    expect_refusal({"input=."}, 1, "cannot be read");
    expect_refusal({"input=noise:4,4:5..1"}, 1, "is empty");
    expect_refusal({"input=noise:4,4:0..40000"}, 1, "from -32768 to 32767");
    expect_refusal({"input=values:1,2/3"}, 1, "the rows differ in length");
    expect_refusal({"input=elements:2,2=1,2,3"}, 1, "has 4 elements, but 3 are given");
    expect_refusal({"input=noise:4,4", "--extents", "4,4"}, 1, "is too small");
    expect_refusal({"input=noise:4,4:99..99"}, 1, "no 99, please");
    expect_refusal({"input.layout=interleaved"}, 1, "is fixed");
    expect_refusal({"--extents", "4,4,4"}, 1, "does not suit 'sum'");
    expect_refusal({"--extents", "100000,100000"}, 1, "2 GiB");
    expect_refusal({"sum=sum.png"}, 1, "only .npy files");
    expect_refusal({"sum=nowhere/sum.npy"}, 1, "its folder does not exist");
    expect_refusal({"sum=a.npy", "pair.0=./a.npy"}, 2, "two outputs would be written");
    expect_refusal({"sum=a.npy", "added=b.npy"}, 2, "is bound twice");
    expect_refusal({"input"}, 2, "is not a binding");
    expect_refusal({"--extents", "0,4"}, 2, "is not a size");
    expect_refusal({"--extents"}, 2, "needs its SIZE");
    expect_refusal({"--runs", "0"}, 2, "no number of runs");
    expect_refusal({"--threads=many"}, 2, "whole number");
    expect_refusal({"--device", "0"}, 2, "runs on the CPU");
    expect_refusal({"--target", "host"}, 2, "was fixed at export");
    expect_refusal({"--rnus", "3"}, 2, "is not an option");
    EXPECT_FALSE(std::filesystem::exists(scratch_.path("a.npy")));
}

TEST_F(ExportedExecutable, WritesOutputsAndReportsTimes) {
    namespace fs = std::filesystem;
    fs::permissions(scratch_.write("kept.npy", "old"), fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("kept.npy", scratch_.path("link.npy"));
    const Outcome ran =
        program_.run({"input=values:1,2,3/4,5,6", "--extents=2,2", "bias=7", "gain=0.25", "added=link.npy",
                      "pair.0=p0.npy", "pair.1=p1.npy", "--runs", "3", "--profile", "--json"});
    ASSERT_EQ(ran.status, 0) << ran.err;
    EXPECT_EQ(ran.err, "7 ok\n");
    EXPECT_THAT(values_in("kept.npy"), ElementsAre(10, 12, 16, 18));
    EXPECT_EQ(fs::status(scratch_.path("kept.npy")).permissions(), fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_THAT(values_in("p0.npy"), ElementsAre(0, 0.25, 0.5));
    EXPECT_THAT(values_in("p1.npy"), ElementsAre(0, 1, 0));

    const auto times = nlohmann::json::parse(ran.out);
    EXPECT_EQ(times["runs"], 3);
    EXPECT_GT(times["best_ms"], 0);
    EXPECT_LE(times["best_ms"], times["run_ms"]);
    EXPECT_EQ(times["stages"][0]["name"], "wide");
    EXPECT_THAT(program_.run({"input=noise:fit:0..9", "--runs", "2", "--profile"}).out,
                ContainsRegex("^time run_ms [0-9.]+ best_ms [0-9.]+ runs 2\npart ms [0-9.]+ count 1 wide\n"));
    EXPECT_THAT(program_.run({"--help"}).out,
                ContainsRegex("bias +scalar of int32, at least -10, at most 10, by default 1"));
}

TEST(ExportedPrograms, TakeAScalarThatIsBoundAtExportAsItsDefault) {
    const Scratch scratch;
    const std::string source = scratch.write("pair_sum.cpp", pair_sum_generator);
    const ExportedProgram program(scratch, source, "executable", false, {"bias=5"});
    EXPECT_EQ(program.run({"input=values:1,2", "--extents", "1,1", "sum=sum.npy"}).status, 0);
    EXPECT_THAT(values_of(*read_data_file(scratch.path("sum.npy")).array), ElementsAre(8));
    const Outcome refused =
        run_loopwright(scratch, {"export", source, "bias=50", "--to", "c", "--form", "server", "--output", "other"});
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err, HasSubstr("above its maximum"));
}

TEST(ExportedPrograms, BuildWithCMakeAsCpp) {
    const Scratch scratch;
    const Outcome exported =
        run_loopwright(scratch, {"export", scratch.write("pair_sum.cpp", pair_sum_generator), "--to", "cpp", "--form",
                                 "server", "--name", "sums::pairs", "--output", "exported"});
    ASSERT_EQ(exported.status, 0) << exported.err;
    must_run(scratch,
             fmt::format("cmake -S exported -B built -G Ninja -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS='{}' && "
                         "cmake --build built",
                         strict_warnings));
    EXPECT_EQ(must_run(scratch, "echo version | built/sums_pairs"), "version 1 sums_pairs\nok\n");
}

TEST(ExportedPrograms, CompileInSilenceWithClang) {
    if (!has_program("clang-19")) {
        GTEST_SKIP() << "clang-19 is not installed";
    }
    const Scratch scratch;
    const std::string source = scratch.write("pair_sum.cpp", pair_sum_generator);
    for (const std::string form : {"executable", "server"}) {
        ASSERT_EQ(run_loopwright(scratch, {"export", source, "--to", "c", "--form", form, "--output", form}).status, 0);
        for (const char* language : {"-std=c11", "-std=gnu17", "-x c++ -std=c++17"}) {
            must_run(scratch,
                     fmt::format("clang-19 {} {} -fsyntax-only {}/pair_sum_main.c", language, strict_warnings, form));
        }
    }
}

} // namespace
} // namespace lw
