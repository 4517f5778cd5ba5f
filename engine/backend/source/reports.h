#pragma once

#include "engine/backend/source/expressions.h"

namespace lw::source {

/// Writes what a kernel tells the host through its status block: failed Checks, loops that were cut short, and Prints.
/// A thread notes its first report in a variable and hands it in at its end. It cannot stop sooner, since others may
/// wait for it at a barrier.
class Reports {
public:
    /// Lays out the status block in `code`.
    Reports(const Ir& ir, KernelCode& code, Draft& draft, const Dialect& dialect, Operations& operations,
            Expressions& expressions);

    /// The array of the status block.
    Value status() const { return status_; }

    void begin(bool loops_may_be_cut);
    void check(const Check& check);
    void print(const Print& print);
    /// After a loop of the current statement. `unfinished` is a pattern.
    void check_loop(std::string_view unfinished, std::vector<Value> operands);
    /// Runs `write` unless a Check of this thread has failed.
    void unless_failed(const std::function<void()>& write);
    void end();

private:
    /// Two for each, the second absent unless it has 64 bits.
    std::vector<Value> words_of(std::span<const Expr> values);
    Value add_report();

    KernelCode& code_;
    Draft& draft_;
    const Dialect& dialect_;
    Operations& operations_;
    Expressions& expressions_;
    bool has_checks_ = false;
    int value_words_ = 0;
    Value status_;
    Value report_;
    Value values_;
};

} // namespace lw::source
