#pragma once

#include "engine/live/moves/offers.h"
#include "tests/support/version.h"

#include <gmock/gmock.h>

namespace lw {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

inline Move::Level at(std::string func, std::string loop) {
    return {LoopLevel::Kind::Loop, std::move(func), std::move(loop)};
}
inline const Move::Level at_root{LoopLevel::Kind::Root};
inline const Move::Level inlined{LoopLevel::Kind::Inline};

inline Move alone(Move move) {
    move.reach = Move::Reach::OnlyThisStage;
    return move;
}

/// A document that moves are made on, one after the other.
class Tuning {
public:
    explicit Tuning(std::string text, std::string target = "x86-64-linux-avx2",
                    std::map<std::string, std::string> files = {}) {
        std::string error;
        version_ = lowered_version(
            {.path = "test.cpp", .text = std::move(text), .target = std::move(target), .files = std::move(files)},
            error);
        if (!version_) {
            throw std::runtime_error(error);
        }
    }

    const LoweredResult& version() const { return *version_; }
    const std::string& text() const { return text_of(*version_); }
    std::string refusal(const Move& move) const { return attempt(*version_, move).refusal; }

    /// Throws if it is refused.
    Attempt make(const Move& move) {
        Attempt tried = attempt(*version_, move);
        if (!tried) {
            throw std::runtime_error(fmt::format("{}: {}\n{}", describe(move), tried.refusal, tried.text));
        }
        EXPECT_EQ(edited(tried.text, inverse(text(), tried.edit)), text());
        version_ = tried.lowered;
        return tried;
    }

    /// From the name of the call that begins so, to its closing parenthesis.
    Span call(std::string_view start) const {
        for (DirectiveId id{0}; id.index < version_->pipeline->directives.size(); id.index++) {
            if (const Span span = version_->pipeline->span_of(id);
                text().compare(span.begin, start.size(), start) == 0) {
                return span;
            }
        }
        throw std::runtime_error(fmt::format("no directive begins with {}", start));
    }

private:
    std::shared_ptr<const LoweredResult> version_;
};

constexpr std::string_view blur_algorithm = R"(ImageParam input(Float(32), 2, "input");
Var x("x"), y("y"), yo("yo"), yi("yi"), xi("xi");
Func a("a"), b("b"), out("out");
a(x, y) = input(x, y) * 2;
b(x, y) = a(x, y) + a(x + 1, y);
out(x, y) = b(x, y) + b(x, y + 1);
)";
constexpr std::string_view blur_end = "out.realize({512, 256});\n";

inline std::string blur_with(std::string_view schedule) {
    return fmt::format("{}{}{}", blur_algorithm, schedule, blur_end);
}

/// What stands between the blur's algorithm and its end.
inline std::string schedule_in(const Tuning& tuning) {
    const std::string& text = tuning.text();
    const size_t begin = text.find('\n', text.find("out(x, y) =")) + 1;
    return text.substr(begin, text.find("out.realize") - begin);
}

inline std::string blur_after(std::string_view schedule, const Move& move) {
    Tuning tuning(blur_with(schedule));
    tuning.make(move);
    return schedule_in(tuning);
}

} // namespace lw
