#include "engine/lower/machine/idioms/packing.h"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

namespace lw::machine {

namespace {

constexpr int narrowest_register = 128;
constexpr int widest_register = 512;

int bits_in(Type type) {
    return 8 * type.bytes() * type.lanes;
}

class Packer {
public:
    explicit Packer(Builder& builder) : builder_(builder) {}

    /// The stores are all that the loop does with their memory, so they may as well come last.
    void pack_stores(std::vector<Value> stores) {
        std::ranges::sort(stores, {}, [&](Value store) { return builder_[store].displacement; });
        const int bits = bits_in(builder_[stores[0]].type);
        const size_t count =
            std::min(size_t{1} << std::countr_zero(stores.size()), std::bit_floor<size_t>(widest_register / bits));
        if (static_cast<int>(count) * bits < narrowest_register || !lie_in_a_row(stores)) {
            return;
        }
        std::vector<std::pair<Value, Instruction>> packed;
        for (auto first = stores.begin(); first != stores.end(); first += static_cast<ptrdiff_t>(count)) {
            const std::optional<Value> value = pack(operands_of({first, count}, 1));
            if (!value) {
                return;
            }
            Instruction store = widened(*first, count);
            store.operands[1] = *value;
            packed.emplace_back(*first, std::move(store));
        }
        builder_.withdraw(stores);
        for (auto& [first, store] : packed) {
            builder_.source = builder_.source_of(first);
            builder_.store(std::move(store));
        }
    }

private:
    /// Of accesses without masks, each of which begins where the one before ends.
    bool lie_in_a_row(std::span<const Value> accesses) const {
        const Instruction& first = builder_[accesses[0]];
        int64_t next = first.displacement;
        return std::ranges::all_of(accesses, [&](Value value) {
            const Instruction& access = builder_[value];
            const size_t operands = access.code == Code::Store ? 2 : 1;
            return (access.code == Code::Load || access.code == Code::Store) && access.operands.size() == operands &&
                   access.operands[0] == first.operands[0] && access.type == first.type &&
                   (access.payload == 1 || !access.type.is_vector()) &&
                   access.displacement == std::exchange(next, next + access.type.lanes);
        });
    }

    std::vector<Value> operands_of(std::span<const Value> users, size_t position) const {
        std::vector<Value> operands;
        for (const Value user : users) {
            operands.push_back(builder_[user].operands[position]);
        }
        return operands;
    }

    Instruction widened(Value value, size_t count) const {
        Instruction instruction = builder_[value];
        instruction.type = instruction.type.with_lanes(instruction.type.lanes * static_cast<int>(count));
        instruction.payload = instruction.memory >= 0 ? 1 : instruction.payload;
        return instruction;
    }

    /// The lanes of one after those of another, if no lane has to be moved for that.
    std::optional<Value> pack(const std::vector<Value>& copies) {
        if (const auto known = packed_.find(copies); known != packed_.end()) {
            return known->second;
        }
        const std::optional<Value> made = make(copies);
        return packed_[copies] = made;
    }

    std::optional<Value> make(const std::vector<Value>& copies) {
        const Instruction first = builder_[copies[0]];
        Instruction wider = widened(copies[0], copies.size());
        const auto in_all = [&](const auto& test) { return std::ranges::all_of(copies, test); };
        if (in_all([&](Value copy) { return copy == copies[0]; })) {
            return repeated(copies[0], wider.type);
        }
        if (in_all([&](Value copy) { return builder_[copy].code == Code::Load && builder_.is_current(copy); })) {
            builder_.source = builder_.source_of(copies[0]);
            return lie_in_a_row(copies) ? std::optional(builder_.load(std::move(wider))) : std::nullopt;
        }
        const auto is_alike = [&](Value copy) {
            const Instruction& other = builder_[copy];
            return other.code == first.code && other.op == first.op && other.type == first.type &&
                   other.payload == first.payload;
        };
        const bool is_lanewise =
            first.code == Code::Fixed || (first.code == Code::Compute && first.op != Op::Broadcast);
        if (!is_lanewise || !in_all(is_alike)) {
            return std::nullopt;
        }
        for (size_t i = 0; i < first.operands.size(); ++i) {
            const std::optional<Value> operand = pack(operands_of(copies, i));
            if (!operand) {
                return std::nullopt;
            }
            wider.operands[i] = *operand;
        }
        builder_.source = builder_.source_of(copies[0]);
        return builder_.pure(std::move(wider));
    }

    std::optional<Value> repeated(Value value, Type type) {
        const Instruction each = builder_[value];
        if (!each.type.is_vector() || (each.code == Code::Compute && each.op == Op::Broadcast)) {
            return builder_.compute(Op::Broadcast, type, {each.type.is_vector() ? each.operands[0] : value});
        }
        const int bits = bits_in(each.type);
        if (each.type.is_bool() || bits > 64 || !std::has_single_bit(static_cast<unsigned>(bits))) {
            return std::nullopt;
        }
        const Type whole = Type::unsigned_int(bits);
        const Value one = builder_.compute(Op::Reinterpret, whole, {value});
        const Value all = builder_.compute(Op::Broadcast, whole.with_lanes(type.lanes / each.type.lanes), {one});
        return builder_.compute(Op::Reinterpret, type, {all});
    }

    Builder& builder_;
    std::map<std::vector<Value>, std::optional<Value>> packed_;
};

} // namespace

void pack_copies(Builder& builder) {
    std::map<int32_t, std::vector<Value>> stores;
    std::unordered_set<int32_t> read;
    for (const Value value : builder.innermost_region().subspan(1)) {
        const Instruction& instruction = builder[value];
        if (instruction.code == Code::Store || instruction.code == Code::Scatter) {
            stores[instruction.memory].push_back(value);
        } else if (instruction.reads()) {
            read.insert(instruction.memory);
        } else if (instruction.has_effect()) {
            return;
        }
    }
    const Source loop = builder.source;
    for (const auto& [memory, group] : stores) {
        if (group.size() > 1 && !read.contains(memory) && bits_in(builder[group[0]].type) < narrowest_register) {
            Packer(builder).pack_stores(group);
        }
    }
    builder.source = loop;
}

} // namespace lw::machine
