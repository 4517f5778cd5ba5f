#pragma once

#include "engine/backend/llvm/spills.h"
#include "engine/target/target.h"

#include <memory>

namespace lw {

/// Turns units into object code or text. Making one takes milliseconds, so keep it. For one thread at a time.
class CodeGenerator {
public:
    struct TextLine {
        std::string text;
        bool is_label = false;
        /// The unit's instruction that it was made for, or -1. A label has one only if it is the head of a loop.
        int instruction = -1;
        /// LLVM made it for no instruction, and it is only counted with the one before.
        bool is_inherited = false;
        /// Such as "spill", or the value of a constant.
        std::string note;
    };

    explicit CodeGenerator(const Target& target);
    CodeGenerator(const CodeGenerator&) = delete;
    CodeGenerator& operator=(const CodeGenerator&) = delete;
    ~CodeGenerator();

    const Target& target() const;
    /// What its code depends on besides the unit, the target and this executable: LLVM's version and the processor.
    static std::string identity();

    /// An ELF object with a line table, which defines `unit_symbol`.
    std::string object(const machine::Unit& unit);
    /// Those of the latest object.
    const std::vector<LoopSpills>& spills() const;
    /// The labels and instructions of the function. `names` has a name or an empty string for each instruction.
    std::vector<TextLine> llvm_text(const machine::Unit& unit, std::span<const std::string> names);
    /// The same, and first the constants that it loads.
    std::vector<TextLine> assembly(const machine::Unit& unit);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// The one function of a unit's object.
constexpr const char* unit_symbol = "unit";

} // namespace lw
