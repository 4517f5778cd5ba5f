#pragma once

// Where in a document a schedule for the current target stands, or would.

#include "engine/front/edit/spelling/layout.h"

namespace lw::edit {

/// An `if` that chooses between schedules for a GPU and a CPU.
struct TargetBranch {
    int choice = 0;
    /// The block that was taken. Absent if that would be an `else` that is not written.
    std::optional<int> block;
};

/// The last one of the file that is run once.
std::optional<TargetBranch> last_target_branch(const Script& script);
bool has_target_branch(const Script& script);
bool in_target_branch(const Script& script, int step);
/// Whether it serves all targets, and the current one has a later branch in which to say otherwise.
bool precedes_target_branch(const Script& script, int step);

/// Whether a step gives directives other than bounds, which are facts about the algorithm and hold on any target.
bool tunes(const Script& script, int step);

std::optional<Slot> slot_after(const Script& script, int step);
/// After the block's schedule, or else its algorithm.
std::optional<Slot> end_slot(const Script& script, int block);
/// The block that holds the schedule, in a generator with none that of `schedule()` or else `generate()`.
int home_block(const Script& script);

/// Whether Funcs or Stages have a method of this name that schedules them.
bool is_directive_name(std::string_view name);

} // namespace lw::edit
