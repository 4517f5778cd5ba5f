#include "app/window/last_owner.h"

namespace lw {

void LastOwner::share(const Result& result) {
    const auto share_with_parts = [this](const auto& whole) {
        owned_.insert(whole);
        // They point into the program, and so own all of it.
        if constexpr (requires { whole->sources; }) {
            owned_.insert(whole->sources);
        }
        if constexpr (requires { whole->outputs; }) {
            for (const NamedArray& output : whole->outputs) {
                owned_.insert(output.array);
            }
        }
    };
    std::visit(share_with_parts, result);
}

void LastOwner::let_go() {
    // A result may be the only other owner of its parts, and of the results before it.
    while (std::erase_if(owned_, [](const auto& owned) { return owned.use_count() <= 1; }) > 0) {
    }
}

} // namespace lw
