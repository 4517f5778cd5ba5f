#include "engine/lower/machine/cut.h"

#include <algorithm>
#include <ranges>

namespace lw::machine {

namespace {

using Nodes = std::vector<Builder::Node>;

std::vector<Value> live_part(const Nodes& nodes, const std::vector<Value>& list) {
    std::unordered_set<Value> used;
    std::vector<Value> live;
    for (const Value value : list | std::views::reverse) {
        const Instruction& instruction = nodes[value].instruction;
        if (instruction.has_effect() || used.contains(value)) {
            used.insert(instruction.operands.begin(), instruction.operands.end());
            live.push_back(value);
        }
    }
    std::ranges::reverse(live);
    return live;
}

/// The length of the first instruction, or of the whole loop or branch that it begins.
size_t construct_length(const Nodes& nodes, std::span<const Value> list) {
    size_t length = 0;
    int open = 0;
    do {
        const Code code = nodes[list[length++]].instruction.code;
        open += static_cast<int>(code == Code::If || code == Code::Loop);
        open -= static_cast<int>(code == Code::EndIf || code == Code::EndLoop);
    } while (open > 0);
    return length;
}

std::string structure_of(const std::vector<Instruction>& instructions) {
    std::string bytes;
    const auto put = [&](const auto&... fields) {
        (bytes.append(reinterpret_cast<const char*>(&fields), sizeof fields), ...);
    };
    for (const Instruction& each : instructions) {
        put(each.code, each.op, each.type.code, each.type.bits, each.type.lanes, each.is_pointer, each.payload,
            each.memory, each.displacement, static_cast<int32_t>(each.operands.size()));
        std::ranges::for_each(each.operands, put);
    }
    return bytes;
}

class Cutter {
public:
    Cutter(const Nodes& nodes, int depth, StmtId stmt) : nodes_(nodes), depth_(depth) { cut_.instance.stmt = stmt; }

    Cut cut(std::span<const Value> list) && {
        // Arguments are fetched just before the outermost construct that needs them, which keeps their lives short.
        while (!list.empty()) {
            const std::span<const Value> construct = list.first(construct_length(nodes_, list));
            for (const Value value : construct) {
                import_operands(nodes_[value].instruction);
            }
            for (const Value value : construct) {
                copy(value);
            }
            list = list.subspan(construct.size());
        }
        cut_.unit.structure = structure_of(cut_.unit.instructions);
        return std::move(cut_);
    }

private:
    void import_operands(const Instruction& user) {
        for (const Value operand : user.operands) {
            const Builder::Node& node = nodes_[operand];
            if (node.depth >= depth_ || renumbered_.contains(operand)) {
                continue;
            }
            if (node.instruction.code == Code::Constant) {
                append(operand, node.instruction, {cut_.instance.stmt});
                continue;
            }
            const Type type = node.instruction.type;
            append(operand,
                   {.code = Code::Argument,
                    .type = type,
                    .is_pointer = node.instruction.is_pointer,
                    .payload = cut_.frame_bytes},
                   {cut_.instance.stmt, {}, node.source.var, node.source.buffer});
            cut_.arguments.push_back({operand, cut_.frame_bytes});
            cut_.frame_bytes += (type.bytes() * type.lanes + 7) / 8 * 8;
        }
    }

    void copy(Value value) {
        Instruction instruction = nodes_[value].instruction;
        for (Value& operand : instruction.operands) {
            operand = renumbered_.at(operand);
        }
        if (instruction.memory >= 0) {
            instruction.memory = memories_.try_emplace(instruction.memory, memories_.size()).first->second;
        }
        if (instruction.names_callee()) {
            cut_.instance.callees.push_back(static_cast<int>(instruction.payload));
            instruction.payload = std::ssize(cut_.instance.callees) - 1;
        }
        append(value, std::move(instruction), nodes_[value].source);
    }

    void append(Value old, Instruction instruction, const Source& source) {
        renumbered_[old] = static_cast<Value>(cut_.unit.instructions.size());
        cut_.unit.instructions.push_back(std::move(instruction));
        cut_.instance.sources.push_back(source);
    }

    const Nodes& nodes_;
    int depth_;
    Cut cut_;
    std::unordered_map<Value, Value> renumbered_;
    std::unordered_map<int32_t, int32_t> memories_;
};

Value copy_with_operands(const Nodes& nodes, Value value, std::unordered_map<Value, Value>& copies, Launch& launch) {
    if (const auto found = copies.find(value); found != copies.end()) {
        return found->second;
    }
    Instruction instruction = nodes[value].instruction;
    for (Value& operand : instruction.operands) {
        operand = copy_with_operands(nodes, operand, copies, launch);
    }
    launch.push_back(std::move(instruction));
    return copies[value] = static_cast<Value>(launch.size()) - 1;
}

} // namespace

Cut cut_unit(const Nodes& nodes, const std::vector<Value>& list, int depth, StmtId stmt) {
    return Cutter(nodes, depth, stmt).cut(live_part(nodes, list));
}

Launch cut_launch(const Nodes& nodes, const std::vector<Value>& list) {
    Launch launch;
    std::unordered_map<Value, Value> copies;
    for (const Value value : list) {
        if (nodes[value].instruction.has_effect()) {
            copy_with_operands(nodes, value, copies, launch);
        }
    }
    return launch;
}

} // namespace lw::machine
