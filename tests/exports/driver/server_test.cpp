#include "app/files/data_files.h"
#include "engine/live/bindings/numbers.h"
#include "tests/exports/driver/exported_program.h"

#include <gmock/gmock.h>

namespace lw {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::StartsWith;

std::vector<std::string> replies_in(const std::string& out) {
    std::vector<std::string> replies{""};
    for (const std::string_view line : split_at(out, "\n")) {
        replies.back() += line;
        if (line == "ok" || line.starts_with("error ")) {
            replies.emplace_back();
        } else if (!line.empty()) {
            replies.back() += "\n";
        }
    }
    EXPECT_EQ(replies.back(), "") << "a reply has no end";
    replies.pop_back();
    return replies;
}

class ExportedServer : public testing::Test {
protected:
    /// Each line, and a regular expression for its reply.
    Outcome expect_dialogue(const std::vector<std::pair<std::string, std::string>>& turns,
                            const std::string& words = "") const {
        std::string input;
        for (const auto& [line, reply] : turns) {
            input += line + "\n";
        }
        // The last line needs no ending.
        input.pop_back();
        Outcome outcome = program_.serve(input, words);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        const std::vector<std::string> replies = replies_in(outcome.out);
        EXPECT_EQ(replies.size(), turns.size());
        for (size_t turn = 0; turn < std::min(replies.size(), turns.size()); turn++) {
            EXPECT_THAT(replies[turn], MatchesRegex(turns[turn].second)) << turns[turn].first.substr(0, 80);
        }
        return outcome;
    }

    Scratch scratch_;
    ExportedProgram program_{scratch_, scratch_.write("pair_sum.cpp", pair_sum_generator), "server", true};
};

TEST_F(ExportedServer, LoadsCallsFetchesAndTimes) {
    const std::string called = "call ms [0-9.]+\nok";
    const Outcome outcome = expect_dialogue(
        {{"version", "version 1 pair_sum\nok"},
         {"parameters", "input int16 2 input\nscalar int32 2 bias\nscalar float32 0.5 gain\noutput int32 2 sum\n"
                        "output float32 1 pair.0\noutput bool 1 pair.1\nok"},
         {"set input=elements:-1:3,2=1,2,3,4,5,6", "ok"},
         {"call", "notice 'sum' is computed at -1:2,2, .*\n" + called},
         {"get sum", "type int32\nsize -1:2,2\nrow 5,7\nrow 11,13\nok"},
         {"set bias=7", "ok"},
         {"set gain=0.1", "ok"},
         {"extents 1,2", "ok"},
         {"size sum", "type int32\nsize -1:2,2\nok"},
         {"call", called},
         {"get sum", "type int32\nsize 1,2\nrow 12\nrow 18\nok"},
         {"get pair.0", "type float32\nsize 3\nrow 0,0.1,0.2\nok"},
         {"get pair.1", "type bool\nsize 3\nrow false,true,false\nok"},
         {"time 3", "time run_ms [0-9.]+ best_ms [0-9.]+ runs 3\nok"},
         {"profile", "part ms [0-9.]+ count 1 wide\n.*ok"},
         {"save sum=the sum.npy", "ok"},
         {"option threads=2", "ok"},
         {"unset bias", "ok"},
         {"set input=values:10,20/30,40", "ok"},
         {"call", called},
         {"get sum", ".*row 31\nrow 71\nok"},
         {"extents auto", "ok"},
         {"set input=noise:fit:2..2", "ok"},
         {"call", called},
         {"get sum", "type int32\nsize 8,4\n(row 5,5,5,5,5,5,5,5\n){4}ok"}},
        "bias=2");
    EXPECT_EQ(outcome.err, "7 ok\n");
    EXPECT_THAT(values_of(*read_data_file(scratch_.path("the sum.npy")).array), ElementsAre(12, 18));

    // The second command is sent only when the first is answered.
    EXPECT_EQ(must_run(scratch_, "mkfifo to from; ./program < to > from & exec 3> to 4< from; echo unset bias >&3; "
                                 "read reply <&4; echo $reply; printf 'quit\\nversion\\n' >&3; cat <&4; wait $!"),
              "ok\nok\n");
}

TEST_F(ExportedServer, SurvivesBadCommandsAndKeepsWhatItHad) {
    write_data_file(scratch_.path("my data.npy"), *array_of(Type::signed_int(16), {{0, 2}, {0, 1}}, {3, 4}));
    scratch_.write("short.npy", "\x93NUMPY\1");
    expect_dialogue({{"\xEF\xBB\xBFset input = \"my data.npy\" \r", "ok"},
                     {"\textents 1,1\r", "ok"},
                     {"", "ok"},
                     {"# a remark", "ok"},
                     {"get sum", "error 'sum' has no values.*"},
                     {"frobnicate 3", "error 'frobnicate' is not a command.*"},
                     {"call twice", "error 'call' takes nothing"},
                     {"set", "error 'set' takes NAME=VALUE"},
                     {"set bias 3", "error 'bias 3' is not a binding.*"},
                     {"set bias=99", "error .*above its maximum.*"},
                     {"set width=2", "error .*fixed at export.*"},
                     {"set sum=3", "error 'sum' is an output.*"},
                     {"set input=short.npy", "error .*cut short.*"},
                     {"set input=no\rsuch.npy", "error .*cannot read 'no such.npy'.*"},
                     {"set input=values:1,x", "error .*'x' is not a int16.*"},
                     {"set input=" + std::string(100'000, 'x'), "error cannot bind.*"},
                     {"set bias=3\0 "s, "error .*zero byte.*"},
                     {"set input=values:" + std::string(size_t{64} << 20, '1'), "error .*longer than 64 MiB.*"},
                     {"extents 3x4", "error .*is not a size.*"},
                     {"time -1", "error .*no number of runs.*"},
                     {"option device=0", "error .*runs on the CPU.*"},
                     {"option", "error .*"},
                     {"call", "call .*ok"},
                     {"get input", "error 'input' is no output"},
                     {"save sum=nowhere/sum.npy", "error cannot write.*"},
                     {"get sum", ".*row 8\nok"},
                     {"set input=values:99,1", "ok"},
                     {"call", "error .*no 99, please.*"},
                     {"get sum", "error 'sum' has no values.*"},
                     {"extents 50,50", "ok"},
                     {"call", "error .*too small.*"},
                     {"extents 1,1", "ok"},
                     {"set input=my data.npy", "ok"},
                     {"call", "call .*ok"},
                     {"get sum", ".*row 8\nok"}});
    EXPECT_THAT(program_.serve("", "--help").out, HasSubstr("save NAME=FILE"));
    EXPECT_THAT(program_.serve("", "bias=x").err, StartsWith("pair_sum: error: cannot bind 'bias'"));
}

} // namespace
} // namespace lw
