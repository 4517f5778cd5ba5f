#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace lw {

/// What a SPIR-V module takes from its launch.
class ModuleInterface {
public:
    explicit ModuleInterface(std::span<const uint32_t> words);

    /// Says where this one would take something else than what a launch of the other gives.
    std::vector<std::string> mismatches_with(const ModuleInterface& given) const;

private:
    /// A member of a block, or a specialization constant.
    struct Item {
        std::string name;
        /// In words, such as "binding 2" or "byte 8 of the push constants, as int32".
        std::string place;
    };

    std::vector<Item> items_;
    std::vector<uint32_t> group_size_;
};

} // namespace lw
