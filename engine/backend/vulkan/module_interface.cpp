#include "engine/backend/vulkan/module_interface.h"

#include "engine/backend/vulkan/spirv.h"

#include <fmt/format.h>
#include <glslang/SPIRV/spirv.hpp>

#include <algorithm>
#include <map>

namespace lw {
namespace {

/// The declarations of a module that glslang has made, and so is well formed.
struct Declarations {
    using Member = std::pair<uint32_t, uint32_t>;

    explicit Declarations(std::span<const uint32_t> words) {
        for (size_t at = spirv_header_words; at < words.size(); at += words[at] >> spv::WordCountShift) {
            take(static_cast<spv::Op>(words[at] & spv::OpCodeMask),
                 words.subspan(at + 1, (words[at] >> spv::WordCountShift) - 1));
        }
    }

    void take(spv::Op op, std::span<const uint32_t> operands) {
        const auto text_at = [&](size_t index) { return reinterpret_cast<const char*>(&operands[index]); };
        if (op == spv::OpName) {
            names[operands[0]] = text_at(1);
        } else if (op == spv::OpMemberName) {
            member_names[{operands[0], operands[1]}] = text_at(2);
        } else if (op == spv::OpDecorate && operands.size() == 3) {
            decorations[operands[1]][operands[0]] = operands[2];
        } else if (op == spv::OpMemberDecorate && operands[2] == spv::DecorationOffset) {
            offsets[{operands[0], operands[1]}] = operands[3];
        } else if (op == spv::OpTypeInt) {
            scalar_types[operands[0]] = fmt::format("{}int{}", operands[2] != 0 ? "" : "u", operands[1]);
        } else if (op == spv::OpTypeFloat) {
            scalar_types[operands[0]] = fmt::format("float{}", operands[1]);
        } else if (op == spv::OpTypeStruct) {
            members[operands[0]].assign(operands.begin() + 1, operands.end());
        } else if (op == spv::OpTypePointer) {
            pointees[operands[0]] = operands[2];
        } else if (op == spv::OpVariable) {
            variables.push_back({operands[1], pointees[operands[0]], static_cast<spv::StorageClass>(operands[2])});
        } else if (op == spv::OpExecutionMode && operands[1] == spv::ExecutionModeLocalSize) {
            group_size.assign(operands.begin() + 2, operands.end());
        }
    }

    struct Declared {
        uint32_t id = 0;
        uint32_t type = 0;
        spv::StorageClass storage = spv::StorageClassFunction;
    };

    std::string binding_of(const Declared& variable) {
        const uint32_t set = decorations[spv::DecorationDescriptorSet][variable.id];
        return fmt::format("binding {}{}", decorations[spv::DecorationBinding][variable.id],
                           set == 0 ? "" : fmt::format(" of set {}", set));
    }

    std::string place_of(const Declared& block, uint32_t member) {
        const uint32_t offset = offsets[{block.type, member}];
        if (block.storage == spv::StorageClassStorageBuffer) {
            return (offset == 0 ? "" : fmt::format("byte {} of ", offset)) + binding_of(block);
        }
        const auto type = scalar_types.find(members[block.type][member]);
        return fmt::format("byte {} of {}, as {}", offset,
                           block.storage == spv::StorageClassPushConstant ? "the push constants"
                                                                          : "the uniform block at " + binding_of(block),
                           type != scalar_types.end() ? type->second : "no scalar");
    }

    std::map<uint32_t, std::string> names;
    std::map<Member, std::string> member_names;
    std::map<Member, uint32_t> offsets;
    /// By the kind of decoration, and then by id.
    std::map<uint32_t, std::map<uint32_t, uint32_t>> decorations;
    std::map<uint32_t, std::string> scalar_types;
    std::map<uint32_t, std::vector<uint32_t>> members;
    std::map<uint32_t, uint32_t> pointees;
    std::vector<Declared> variables;
    std::vector<uint32_t> group_size;
};

} // namespace

ModuleInterface::ModuleInterface(std::span<const uint32_t> words) {
    Declarations declared(words);
    group_size_ = declared.group_size;
    for (const Declarations::Declared& variable : declared.variables) {
        const bool is_bound = declared.decorations[spv::DecorationBinding].contains(variable.id);
        if (!is_bound && variable.storage != spv::StorageClassPushConstant) {
            continue;
        }
        const size_t members = declared.members[variable.type].size();
        for (uint32_t member = 0; member < members; member++) {
            items_.push_back({declared.member_names[{variable.type, member}], declared.place_of(variable, member)});
        }
        if (members == 0) {
            items_.push_back({declared.names[variable.id], declared.binding_of(variable) + ", as no plain buffer"});
        }
    }
    for (const auto& [id, number] : declared.decorations[spv::DecorationSpecId]) {
        items_.push_back({declared.names[id], fmt::format("the constant with the id {}", number)});
    }
}

std::vector<std::string> ModuleInterface::mismatches_with(const ModuleInterface& given) const {
    std::vector<std::string> found;
    for (const Item& item : items_) {
        const auto is_namesake = [&](const Item& other) { return !item.name.empty() && other.name == item.name; };
        const auto is_same = [&](const Item& other) { return is_namesake(other) && other.place == item.place; };
        const auto namesake = std::ranges::find_if(given.items_, is_namesake);
        const std::string name = item.name.empty() ? "a value" : "'" + item.name + "'";
        if (namesake != given.items_.end() && std::ranges::none_of(given.items_, is_same)) {
            found.push_back(
                fmt::format("it takes {} from {}, but a launch gives that at {}", name, item.place, namesake->place));
        } else if (std::ranges::count(given.items_, item.place, &Item::place) == 0) {
            found.push_back(fmt::format("it takes {} from {}, which a launch does not give", name, item.place));
        }
    }
    if (group_size_ != given.group_size_) {
        found.push_back(
            fmt::format("its local size is {}, but the blocks are counted for {}: change that in the schedule",
                        fmt::join(group_size_, " × "), fmt::join(given.group_size_, " × ")));
    }
    return found;
}

} // namespace lw
