#pragma once

#include "engine/lower/machine/builder.h"

namespace lw::machine {

struct Cut {
    struct Argument {
        /// In the builder.
        Value value = 0;
        int64_t offset = 0;
    };

    Unit unit;
    Instance instance;
    std::vector<Argument> arguments;
    int64_t frame_bytes = 0;
};

/// Makes a unit of the nodes in `list`, without those that nothing needs. What they use from less than `depth` becomes
/// an argument. Values, arguments, memories and callees are numbered by first use.
Cut cut_unit(const std::vector<Builder::Node>& nodes, const std::vector<Value>& list, int depth, StmtId stmt);

/// The effects in `list`, each after the nodes that it needs, whether those are in the list or not.
Launch cut_launch(const std::vector<Builder::Node>& nodes, const std::vector<Value>& list);

} // namespace lw::machine
