#include "engine/front/edit/spelling/phrase.h"

#include "engine/front/assist/tokens.h"

#include <fmt/ranges.h>

namespace lw::edit {

std::string SpeltCall::text() const {
    return fmt::format("{}({})", name, fmt::join(arguments, ", "));
}

Word tail_word(Tail tail) {
    return {Word::Is::Library, fmt::format("TailStrategy::{}", to_string(tail))};
}

bool is_for_func(std::string_view directive) {
    return directive.find("stor") != std::string_view::npos ||
           assist::is_listed(directive, "compute_root compute_at compute_inline bound bound_extent align_bounds "
                                        "align_extent async ring_buffer memoize in clone_in");
}

} // namespace lw::edit
