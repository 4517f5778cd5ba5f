#pragma once

// g++ 12 takes the move of one that has outgrown its own room for a read past that room.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wstringop-overread"
#include <boost/container/small_vector.hpp>
#pragma GCC diagnostic pop

namespace lw {

/// Allocates only when it has more items than most nodes have operands.
template <typename Item>
using SmallVector = boost::container::small_vector<Item, 6>;

} // namespace lw
