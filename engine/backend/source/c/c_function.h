#pragma once

#include "engine/backend/source/c/module.h"

namespace lw::source::c {

/// The values that a unit gets from its caller, by their offsets in its frame.
using Frame = std::map<int64_t, Held>;

/// One function of the export while it is drafted. Units are written out where they are called, so only the root and
/// the sides of a Fork are functions.
class CFunction {
public:
    CFunction(Module& of, const machine::Program& translated, StmtId stmt);

    Module& module;
    const machine::Program& program;
    Draft draft;
    Terms terms{draft, module.library};
    /// The `lw_run *`, and the array of the caller's arguments.
    Value run;
    Value arguments;
    /// The `lw_spares` of the loop that is open in the current task, if its turns allocate.
    Value spares;

    /// A value that the function is given, which is declared at this point if it is used.
    Value given(std::string_view name, Type type, std::string pattern, std::vector<Value> operands);
    Value given_pointer(std::string_view name, std::string type, std::string pattern, std::vector<Value> operands);
    /// The `struct halide_buffer_t *` of one of the caller's buffers.
    Value descriptor(BufferId buffer);
    std::string new_label(std::string_view stem);
    /// Before a loop: says whose it is, unless the loop before was of the same stage.
    void announce_stage();

    /// Opens a parallel loop. With a label, a failure may leave its task from inside another loop.
    void begin_task(std::string_view head, std::vector<Value> operands, bool needs_label);
    void end_task();
    bool is_in_task() const { return !task_labels_.empty(); }
    /// Adds the statement that ends the task or the function, once the run has failed.
    void leave();
    void leave_if(const std::string& condition, std::vector<Value> operands);

    /// `head` declares it, with `$0` for the run and `$1` for `second`, its other parameter.
    Listing print(std::string_view head, Value second);

private:
    StmtId stmt_;
    std::map<BufferId, Value> descriptors_;
    int labels_ = 0;
    StageId announced_;
    /// Empty where `continue` will do.
    std::vector<std::string> task_labels_;
};

} // namespace lw::source::c
