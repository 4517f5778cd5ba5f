#pragma once

#include "engine/pipeline/pipeline.h"

namespace lw {

/// Leaves directives out of a schedule. Host code goes on to use what `in`, `rfactor` and `specialize` give it, so each
/// is applied all the same, and taken back once that code has run.
class Rewinder {
public:
    /// As `schedule`.
    void keep(Pipeline& pipeline, const Directive& directive, Diagnostics& diagnostics);
    /// It need not be legal.
    void leave_out(Pipeline& pipeline, const Directive& directive);

    /// To be called before `finish_schedule`. Funcs and Vars keep their ids. The directives of a Func or specialization
    /// that is left out go with it, and a Func that the algorithm itself uses stays. Gives false if it reports that
    /// one that is kept is illegal without the others.
    bool rewind(Pipeline& pipeline, Diagnostics& diagnostics);

private:
    /// One for each directive of the pipeline.
    struct Entry {
        bool is_kept = true;
        /// It made the stages [first_stage, end_stage).
        int32_t first_stage = 0;
        int32_t end_stage = 0;
        /// It only defines the Func that an illegal directive would have made.
        bool stands_in = false;
    };

    bool apply(Pipeline& pipeline, const Directive& directive, Entry entry, Diagnostics& diagnostics);
    std::vector<bool> stages_of_algorithm(const Pipeline& pipeline) const;
    void keep_what_is_used(const Pipeline& pipeline, const std::vector<bool>& is_algorithm);

    std::vector<Entry> entries_;
    bool has_left_out_ = false;
};

/// The Func that an `in`, `clone_in` or `rfactor` defines. Absent for any other directive.
FuncId func_made_by(const Directive& directive);

} // namespace lw
