#pragma once

#include "engine/pipeline/schedule/move.h"

namespace lw::edit {

/// An argument of a call that is yet to be written. How it is spelt depends on where that will stand.
struct Word {
    enum class Is : uint8_t {
        Code,
        /// Such as `TailStrategy::RoundUp`, which may need a namespace.
        Library,
        Func,
        /// A loop of `stage`, now or earlier.
        Loop,
        /// The text is the name that it should have, if that is free.
        NewVar,
        NewRVar,
        /// A multiple of the natural vector size of `type`.
        Width,
    };

    Is is = Is::Code;
    std::string text;
    StageName stage;
    int64_t multiple = 1;
    Type type;
    /// For Code from elsewhere: the variables that it reads with their values, and what to write where they differ.
    std::vector<std::pair<std::string, std::string>> reads;
    std::string fallback;
};

/// A call that is yet to be written, without its object.
struct Phrase {
    std::string name;
    std::vector<Word> words;
};

using Phrases = std::vector<Phrase>;

/// A Phrase as C++.
struct SpeltCall {
    std::string name;
    std::vector<std::string> arguments;

    std::string text() const;
};

using SpeltCalls = std::vector<SpeltCall>;

inline Word code(std::string text) {
    return {Word::Is::Code, std::move(text)};
}
inline Word loop_word(const StageName& stage, std::string loop) {
    return {Word::Is::Loop, std::move(loop), stage};
}
Word tail_word(Tail tail);

/// Whether a directive of this name is for a whole Func, so that a Stage does not have it.
bool is_for_func(std::string_view directive);

} // namespace lw::edit
