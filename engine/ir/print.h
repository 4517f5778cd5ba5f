#pragma once

#include "engine/base/listing.h"
#include "engine/ir/ir.h"

#include <map>

namespace lw {

/// One line, in the user's names. A long part that is used twice is named: `sum * sum where sum = ...`.
std::string to_string(Expr e);

struct PrintOptions {
    /// By FuncId. Without them a Func is named after its buffer.
    std::vector<std::string> func_names;
    /// What to call a shared expression that the user gave no name, such as the value of an inlined Func.
    std::map<OriginId, std::string> value_names;
    /// Writes index arithmetic with the names in scope and leaves out lets that only add a constant. Values stay the
    /// same, but the text no longer shows each node.
    bool shorthand = false;
    /// The loops that run over whole vectors, which then count points (`for x in [0, 256) step 8`) under these names.
    std::map<PlaceId, std::string> stepped_loops;
};

/// The statement as people read it, with runs of checks and bounds grouped and folded.
Listing print(const Ir& ir, StmtId root, const PrintOptions& options = {});

/// The same as plain text.
std::string to_string(const Ir& ir, StmtId root);

/// `for`, `parallel` and so on.
std::string_view loop_keyword(LoopKind kind);
/// `input.max.0`, which shorthand writes for `input.min.0 + input.width - 1`.
std::string last_index_name(const BufferInfo& buffer, size_t dimension);
/// Until the pass that sizes storage, every extent is zero.
bool is_sized(const Allocate& allocate);

} // namespace lw
