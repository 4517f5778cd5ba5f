#pragma once

#include "engine/base/source.h"
#include "engine/ir/stmt.h"

#include <optional>
#include <variant>

namespace lw {

class Evaluator;
struct Lowered;
struct Pipeline;

/// The loop tree at given sizes, as plain data for people to read. Figures that differ from one iteration to the next
/// are those of a typical one, away from the edges. Where a consumer needs a single row, say, the producer's loop over
/// rows is left out.
struct Nest {
    /// Empty where it depends on the data or on a size that is not known.
    using Count = std::optional<int64_t>;

    /// A directive that makes no loop, or a condition.
    struct Mark {
        /// Such as "prefetch" or "where".
        std::string keyword;
        std::string text;
    };

    /// One way in which a specialized stage may run. Those of one stage follow each other.
    struct Branch {
        /// "if", "else if" or "else".
        std::string keyword;
        std::string condition;
        /// With the current sizes and scalars.
        bool taken = false;
        /// The message with which the run stops here, if it does.
        std::optional<std::string> failure;
    };

    struct Loop {
        LoopKind kind = LoopKind::Serial;
        std::string name;
        Count trips;
        /// How many points of its stage the whole loop computes.
        Count points;
        /// The outermost of its stage's loops.
        bool outermost = false;
        /// What one turn does, such as "tiles of 256 × 64".
        std::string remark;
        /// What all turns do, such as "computes 1 row", where that says more than the remark of the stage's Compute.
        std::string work;
        /// The other stages that run in its turns, by `compute_with`.
        std::vector<std::string> guests;
        /// Of a loop over threads or lanes: the block's size along its axis, which another stage may have made larger.
        Count block_extent;
    };

    struct Allocation {
        enum class Home : uint8_t { Host, Device, Both, Shared, Registers };

        /// Such as "f32".
        std::string type;
        std::vector<Count> extents;
        Count bytes;
        bool folded = false;
        /// The extent that a folded dimension would otherwise have had.
        Count folded_from;
        /// An output, whose memory is not ours.
        bool callers = false;
        /// What directives have made of it, such as "on the stack".
        std::vector<std::string> notes;
        Home home = Home::Host;
    };

    /// Where a stage's values are computed and stored: a leaf, inside all of that stage's loops.
    struct Compute {
        /// Such as "slides 1 row, keeps 3".
        std::string remark;
        /// The Funcs that are inlined here.
        std::vector<std::string> inlined;
        std::vector<Mark> marks;
        /// What it does each time that it is reached, unless the remark says more.
        std::string work;
        /// The part of a block's threads that has work here, from 0 to 1.
        double busy_share = 1;
    };

    /// One launch on the device. Its only child is its outermost loop.
    struct Kernel {
        /// Along x, then y, then z.
        std::vector<Count> blocks;
        std::vector<Count> threads;
        /// Of one block.
        Count shared_bytes = 0;
        /// There are several if a loop round it is unrolled or partitioned.
        std::vector<StmtId> statements;

        Count threads_per_block() const;
    };

    /// The threads of a block wait for each other.
    struct Barrier {
        bool fences_device_memory = false;
    };

    /// A buffer goes between host and device.
    struct Copy {
        MemorySide to = MemorySide::Device;
        Count bytes;
        /// Timed runs find their inputs on the device and leave their outputs there.
        bool outside_total = false;
        std::vector<StmtId> statements;
    };

    struct Node;

    std::vector<Node> roots;
    bool has_kernels = false;
};

struct Nest::Node {
    std::variant<Loop, Allocation, Compute, Branch, Mark, Kernel, Barrier, Copy> what;
    PlaceId place;
    /// The place whose time is the node's: the outermost that holds nothing else.
    PlaceId timed;
    /// Unique in the nest, and the same after an edit that leaves the node alone.
    std::string key;
    /// A definition, never one of its specializations.
    StageId stage;
    FuncId func;
    /// The stage's name; for an allocation, the Func's; for a copy, the buffer's.
    std::string name;
    /// The directive that made the node, or else the definition.
    Span span;
    /// It is in a branch that is not taken, and has only the figures that hold at any size.
    bool skipped = false;
    /// Only loops, branches and kernels have children. An allocation lives until the end of the list that it is in.
    std::vector<Node> children;

    template <typename Kind>
    const Kind* as() const {
        return std::get_if<Kind>(&what);
    }
};

/// `values` holds the current shapes of inputs and outputs, and the scalars.
Nest summarise_nest(const Pipeline& pipeline, const Lowered& lowered, Evaluator& values);

/// "260×8", with "?" for what is not known.
std::string extents_text(const std::vector<Nest::Count>& extents, std::string_view times = "×");
/// `for`, `parallel`, `vector`, `unrolled`, `blocks`, `threads` or `lanes`.
std::string_view loop_word(LoopKind kind);

/// "taken", "not taken".
std::string_view branch_remark(const Nest::Branch& branch);
/// "shared with squares, strips of 4 rows"
std::string loop_remark(const Nest::Loop& loop);
/// "86 × 320 blocks", "32 × 8 threads" and, if it has any, "2.05 KB shared".
std::vector<std::string> launch_clauses(const Nest::Kernel& kernel);
/// "to device", "to host".
std::string_view copy_direction(const Nest::Copy& copy);
/// "in shared memory", "on the device". Empty for the host's memory.
std::string home_remark(const Nest::Allocation& storage);
std::string_view barrier_remark(const Nest::Barrier& barrier);
/// With commas between them.
std::string list_text(const std::vector<std::string>& clauses);

/// The nest as indented text, one node to a line.
std::string to_text(const Nest& nest);

} // namespace lw
