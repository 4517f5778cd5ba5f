#pragma once

// What an editor offers while a document is typed. It reads tokens and never runs the text, which is usually broken.
// Offsets count bytes.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lw {
struct Pipeline;
class SourceFile;
} // namespace lw

namespace lw::assist {

/// A split, fuse or rename, by the names of its loops.
struct LoopChange {
    std::vector<std::string> removed;
    std::vector<std::string> added;
    /// What the source calls the Func there, which in a helper function is not its own name.
    std::string called_on;
};

/// What only running the text can tell of a Func.
struct FuncFacts {
    struct Stage {
        /// Before any directive, innermost first.
        std::vector<std::string> loops;
        std::vector<LoopChange> changes;
    };

    std::string name;
    /// The variables through which the source refers to it.
    std::vector<std::string> spellings;
    /// `blur(x, y): uint16`
    std::string signature;
    /// Where it is computed and stored, and with which loops.
    std::string schedule;
    std::vector<Stage> stages;
};

/// Of the last revision that had no error. Without them, all that follows knows only what the tokens show.
using Facts = std::vector<FuncFacts>;

Facts facts_of(const Pipeline& pipeline, const SourceFile& file);

/// One way to use a name: `head`, then the parameters in parentheses if it is called.
struct Usage {
    std::string head;
    bool is_called = false;
    std::vector<std::string> parameters;
    /// Names stand in `backquotes`.
    std::string help;
    /// The parameter that is being typed, or -1.
    int active = -1;

    std::string text() const;
};

struct Completion {
    enum class Kind : uint8_t { Loop, Func, Var, Variable, Directive, Function, Type, Constant };

    Kind kind = Kind::Variable;
    std::string name;
    /// What follows the name when it is chosen: `(`, `()`, `<` or `::`.
    std::string suffix;
    /// A few words to stand beside the name.
    std::string detail;
    std::vector<Usage> usages;
};

struct Completions {
    /// The word that a choice replaces.
    uint32_t begin = 0;
    uint32_t end = 0;
    /// The likeliest first.
    std::vector<Completion> items;
};

/// While someone only types, nothing is offered unless it is likely to be wanted.
enum class Asked : uint8_t { ByTyping, Expressly };

Completions complete(std::string_view text, uint32_t offset, const Facts& facts, Asked asked);

struct Help {
    /// The name that it is about.
    uint32_t begin = 0;
    uint32_t end = 0;
    std::vector<Usage> usages;
};

/// For the call whose arguments hold the offset: the overloads that can still fit, the likeliest first.
std::optional<Help> help_with_call(std::string_view text, uint32_t offset);
/// For the name at the offset.
std::optional<Help> help_with_name(std::string_view text, uint32_t offset, const Facts& facts);

} // namespace lw::assist
