#include "engine/backend/source/memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace lw::source {
namespace {

constexpr Type word_type = Type::unsigned_int(32);

Type stored_type(Type type, Storage::Space space, bool needs_words) {
    if (space == Storage::Space::Private) {
        return in_register(type);
    }
    if (needs_words && (type.is_float() || type.bits < 32)) {
        return Type::unsigned_int(std::max<int>(type.bits, 32));
    }
    return type.is_bool() ? Type::unsigned_int(8) : type;
}

/// A sum is taken apart, so that it can cancel against a coordinate.
Index host_sum(Expr e) {
    if (e->op != Op::Linear) {
        return host_index(e);
    }
    Index sum{e->payload};
    for (size_t i = 0; i < e->args.size(); ++i) {
        sum.add(host_index(e->args[i]), e->coefficients[i]);
    }
    return sum;
}

/// Opens the host's variables that stand for sums. Only an array whose indices are all constants stays in registers.
Index with_sums_opened(const Index& index) {
    Index opened{index.constant, {}, index.terms};
    for (const HostValue::Product& product : index.host.products) {
        const Expr e = product.factors[0];
        const Expr definition = e->op == Op::Var ? (*e->ir)[e->var()].definition : Expr();
        const bool opens = definition && !definition->reads_memory;
        opened.add(opens ? with_sums_opened(host_sum(definition)) : host_index(e), product.coefficient);
    }
    return opened;
}

} // namespace

Storage& Memory::add(BufferId buffer, const Allocate* allocate, Storage::Space space, bool needs_words) {
    const BufferInfo& info = ir_.buffers[buffer];
    Storage& storage = storages_.emplace_back(
        Storage{buffer, space, draft_.symbol(info.name), info.type, stored_type(info.type, space, needs_words)});
    draft_[storage.symbol].is_buffer = true;
    storage.stmt = draft_.stmt;
    by_buffer_[buffer] = &storage;
    if (!allocate) {
        for (const auto& [min, extent, stride] : info.layout.empty() ? info.dimensions : info.layout) {
            storage.dimensions.push_back({host_sum(min), host_index(stride)});
            if (stride->facts.low < 0) {
                storage.reversals.push_back({extent, stride});
            }
        }
        return storage;
    }
    storage.dimensions.resize(allocate->shape.size());
    storage.size = Index{1};
    for (size_t i = 0; i < allocate->shape.size(); ++i) {
        const size_t dimension = allocate->order.empty() ? i : allocate->order[i];
        storage.dimensions[dimension] = {host_sum(allocate->shape[dimension].min), *storage.size};
        storage.size = host_product(*storage.size, host_index(allocate->shape[dimension].extent));
    }
    return storage;
}

/// The parts of a coordinate and of the min may be huge and cancel, so only their sum is sure not to overflow an index.
Index Memory::summed_first(const Index& point, const Index& min, std::string_view purpose) {
    constexpr int64_t farthest_neighbour = 256;
    Index coordinate = point;
    coordinate.add(min, -1);
    if (coordinate.has_host()) {
        coordinate = indices_.abbreviated(point);
        coordinate.add(min, -1);
    }
    const bool is_near = std::abs(coordinate.constant) <= farthest_neighbour;
    if (is_near && coordinate.terms.empty()) {
        return coordinate;
    }
    const int64_t step = is_near ? std::exchange(coordinate.constant, 0) : 0;
    Index sum = indices_.of(indices_.total(coordinate, purpose));
    sum.constant += step;
    return sum;
}

/// Neighbouring points share all but the last few additions.
Value Memory::flat_index(const Storage& storage, std::span<const Index> point) {
    const std::string& name = ir_.buffers[storage.buffer].name;
    Index base;
    std::vector<std::pair<Value, int64_t>> steps;
    for (size_t i = 0; i < point.size(); ++i) {
        const auto& [min, stride] = storage.dimensions[i];
        Index coordinate = storage.space == Storage::Space::Private ? point[i] : indices_.abbreviated(point[i]);
        coordinate.add(min, -1);
        if (storage.space == Storage::Space::Device && !dialect_.wraps_signed_integers()) {
            coordinate = summed_first(point[i], min, fmt::format("{}.offset.{}", name, i));
        }
        if (stride.is_constant()) {
            base.add(coordinate, stride.constant);
            continue;
        }
        const Value step = indices_.argument(to_host_value(stride), fmt::format("{}.stride.{}", name, i));
        steps.emplace_back(step, coordinate.constant);
        base.add(host_product({.host = coordinate.host}, stride), 1);
        if (!coordinate.terms.empty()) {
            base.add(indices_.of(operations_.infix(indices_.total({.terms = coordinate.terms}, {}), "*", step)), 1);
        }
    }
    if (storage.space == Storage::Space::Private) {
        return indices_.total(with_sums_opened(base), name + ".offset");
    }
    base.host.reversals = storage.reversals;
    base = indices_.abbreviated(base);
    const int64_t constant = std::exchange(base.constant, 0);
    Value index = base.is_constant() ? Value{} : indices_.total(base, name + ".offset");
    for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
        if (index) {
            draft_.suggest(index, name + ".at");
        }
        index = indices_.plus(index, step->first, step->second);
    }
    if (index) {
        draft_.suggest(index, name + ".at");
    }
    return indices_.plus(index, constant);
}

std::optional<Memory::Address> Memory::address(BufferId buffer, std::span<const Index> point) {
    const Storage& storage = (*this)[buffer];
    const Value index = flat_index(storage, point);
    if (const auto known = operations_.constant(index)) {
        const bool is_past = storage.size && storage.size->is_constant() && known->payload >= storage.size->constant;
        if (known->payload < 0 || is_past) {
            return std::nullopt;
        }
    }
    if (!storage.is_packed()) {
        return Address{index};
    }
    const int bytes = storage.type.bytes();
    const auto number = [&](int value) { return operations_.literal(Type::index(), value); };
    return Address{operations_.infix(index, ">>", number(bytes == 1 ? 2 : 1)),
                   operations_.infix(number(8 * bytes), "*", operations_.infix(index, "&", number(4 / bytes - 1)))};
}

Value Memory::load(BufferId buffer, std::span<const Index> point, Value mask) {
    Storage& storage = (*this)[buffer];
    const auto at = address(buffer, point);
    const auto known_mask = mask ? operations_.constant(mask) : std::nullopt;
    if (!at || (known_mask && known_mask->payload == 0)) {
        return operations_.literal(storage.type, 0);
    }
    storage.is_read = true;
    const Type type = in_register(storage.stored);
    std::string element = "$0[$1]";
    if (type != storage.stored) {
        const std::string conversion = dialect_.conversion(storage.stored, type);
        element = std::string(conversion).replace(conversion.find_first_of("$@"), 2, element);
    }
    // An element in a register reads better by its own name than by a second one.
    storage.version += storage.space == Storage::Space::Private && operations_.constant(at->index) ? 1 : 0;
    const auto version = storage.is_written ? std::optional(storage.version) : std::nullopt;
    const Value word = mask && !known_mask
                           ? draft_.read(type, Binding::Lanes, fmt::format("@2 ? {} : $3", element),
                                         {storage.symbol, at->index, mask, operations_.literal(type, 0)}, version)
                           : draft_.read(type, Binding::Atom, element, {storage.symbol, at->index}, version);
    draft_.suggest(word, ir_.buffers[buffer].name + ".value");
    return decode(storage, *at, word);
}

void Memory::store(BufferId buffer, std::span<const Index> point, Value value) {
    Storage& storage = (*this)[buffer];
    const auto at = address(buffer, point);
    if (!at) {
        return;
    }
    ++storage.version;
    if (storage.is_packed()) {
        // Other threads own the rest of the word.
        const Value others =
            encode(storage, *at, operations_.literal(word_type, -1), operations_.literal(storage.type, 0));
        const Value own = encode(storage, *at, operations_.literal(word_type, 0), value);
        draft_.line(dialect_.atomic("atomic_and", word_type) + "$0[$1], $2);", {storage.symbol, at->index, others});
        draft_.line(dialect_.atomic("atomic_or", word_type) + "$0[$1], $2);", {storage.symbol, at->index, own});
        return;
    }
    const Value word = encode(storage, *at, {}, value);
    if (storage.stored == in_register(storage.stored)) {
        draft_.line("$1[$2] = $0;", {word, storage.symbol, at->index});
    } else {
        // A variable of the narrow type would need another feature of the device.
        draft_.line(fmt::format("$1[$2] = {};", dialect_.conversion(draft_[word].type, storage.stored)),
                    {operations_.unwrapped(storage.stored, word), storage.symbol, at->index});
    }
}

void Memory::forget() {
    for (const auto& [buffer, storage] : by_buffer_) {
        ++storage->version;
    }
}

Value Memory::decode(const Storage& storage, const Address& at, Value word) {
    if (storage.is_packed()) {
        word = operations_.wrap(storage.type.is_bool() ? Type::unsigned_int(8) : storage.type,
                                operations_.infix(word, ">>", at.bit));
    }
    if (draft_[word].type == in_register(storage.type)) {
        return word;
    }
    return storage.type.is_bool() ? operations_.infix(word, "!=", operations_.literal(word_type, 0))
                                  : operations_.same_bits(storage.type, word);
}

Value Memory::encode(const Storage& storage, const Address& at, Value word, Value value) {
    const Type type = in_register(storage.stored);
    const Value bits = draft_[value].type == type ? value : operations_.same_bits(type, value);
    if (!storage.is_packed()) {
        return bits;
    }
    return operations_.call("insert_bits", type,
                            {word, bits, at.bit, operations_.literal(Type::index(), 8 * storage.type.bytes())});
}

} // namespace lw::source
