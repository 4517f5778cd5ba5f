#pragma once

// What the two tables of Buffer's rows share.

#include "engine/front/library/api.h"
#include "engine/front/library/interface/interface.h"

namespace lw::front {

inline HostBuffer& own_host_buffer(const Call& c) {
    return c.builder.interface().host_buffer(c.self);
}

/// Throws unless the Buffer has that dimension.
size_t checked_dimension(const Call& c, const HostBuffer& buffer, int64_t index);
/// The arguments from `first` up to `end`, or the elements of the one list that stands there.
std::vector<int64_t> integers_given(const Call& c, size_t first, size_t end);
/// A Buffer of the call's type over the same elements. It has no name until a variable holds it.
Value give_view(const Call& c, HostBuffer view);
/// Of the call's type, all zero, and dense in the order given, which is innermost first.
Value give_new_buffer(const Call& c, Type type, std::vector<HostBuffer::Dimension> dimensions,
                      const std::vector<int64_t>& order = {});
/// The same for one that may never be read, and so does not count against the limit until it is.
Value give_unfilled_buffer(const Call& c, Type type, std::vector<HostBuffer::Dimension> dimensions,
                           const std::vector<int64_t>& order = {});

} // namespace lw::front
