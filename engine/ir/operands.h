#pragma once

#include "engine/base/small_vector.h"
#include "engine/ir/rewrite.h"

#include <algorithm>

namespace lw {

/// The operands of a node, each mapped. Few nodes have so many that this allocates.
class MappedOperands {
public:
    template <typename Map>
    MappedOperands(Expr e, Map& map) : node_(e) {
        for (const Expr arg : e->args) {
            args_.push_back(map(arg));
        }
    }

    Expr rebuilt() const { return rebuild(node_, {args_.data(), args_.size()}); }
    Expr rebuilt_if_changed() const {
        return std::equal(args_.begin(), args_.end(), node_->args.begin()) ? node_ : rebuilt();
    }

private:
    Expr node_;
    SmallVector<Expr> args_;
};

} // namespace lw
