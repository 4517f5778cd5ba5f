#include "tests/exports/spirv/described_values.h"

#include "engine/live/array.h"

#include <cmath>
#include <cstring>

namespace lw::described {
namespace {

Op op_spelt(const std::string& word) {
    for (auto op = Op::Cast; op <= Op::Tanh; op = static_cast<Op>(static_cast<int>(op) + 1)) {
        if (spelling(op) == word && op != Op::Linear) {
            return op;
        }
    }
    throw std::runtime_error("the manual has no operator " + word);
}

Scalar element_at(Type type, const std::byte* place) {
    return visit_type(type, [&]<typename Element>(Element element) {
        std::memcpy(&element, place, sizeof element);
        return type.is_float() ? Scalar::from_double(type, static_cast<double>(element))
                               : Scalar::from_int(type, static_cast<int64_t>(element));
    });
}

} // namespace

Type type_named(const std::string& word) {
    const size_t times = word.find('x');
    const int lanes = times == std::string::npos ? 1 : std::stoi(word.substr(times + 1));
    if (word.starts_with("bool")) {
        return Type::boolean().with_lanes(lanes);
    }
    const int bits = std::stoi(word.substr(word.find_first_of("0123456789")));
    return (word[0] == 'f'   ? Type::floating(bits)
            : word[0] == 'u' ? Type::unsigned_int(bits)
                             : Type::signed_int(bits))
        .with_lanes(lanes);
}

Scalar scalar_of(Type type, const Json& value) {
    if (type.is_float()) {
        return Scalar::from_double(type, value.is_string() ? std::stod(value.get<std::string>()) : value.get<double>());
    }
    return Scalar::from_int(type, value.is_boolean() ? int64_t{value.get<bool>()} : value.get<int64_t>());
}

void put(Scalar value, std::byte* place) {
    visit_type(value.type, [&]<typename Element>(Element element) {
        element = value.type.is_float() ? static_cast<Element>(value.to_double()) : static_cast<Element>(value.payload);
        std::memcpy(place, &element, sizeof element);
    });
}

int Scope::lanes(const Json& e) const {
    if (e.is_string() && vectors.contains(e)) {
        return static_cast<int>(vectors.at(e).size());
    }
    return e.is_array() ? type_named(e[1]).lanes : 1;
}

void Scope::bind(const std::string& name, const Json& e) {
    std::vector<Scalar> values(lanes(e));
    for (int lane = 0; Scalar & each : values) {
        each = value(e, lane++);
    }
    if (values.size() == 1) {
        variables[name] = values[0];
    } else {
        vectors[name] = std::move(values);
    }
}

std::byte* Scope::element(const std::string& buffer, std::span<const Json> coordinates, int lane) const {
    Memory& memory = *buffers.at(buffer);
    int64_t offset = 0;
    for (size_t d = 0; d < coordinates.size(); d++) {
        offset += (integer(coordinates[d], lane) - memory.dimensions.at(d).min) * memory.dimensions[d].stride;
    }
    if (memory.host_is_stale) {
        throw std::runtime_error("no step has copied " + buffer + " to the host");
    }
    return &memory.bytes.at(offset * memory.type.bytes());
}

Scalar Scope::value(const Json& e, int lane) const {
    if (!e.is_array()) {
        return !e.is_string()        ? scalar_of(Type::index(), e)
               : vectors.contains(e) ? vectors.at(e).at(lane)
                                     : variables.at(e);
    }
    const std::string op = e[0];
    const Type type = type_named(e[1]).element();
    const std::span<const Json> operands = std::span(e.get_ref<const Json::array_t&>()).subspan(2);
    if (op == "constant" || op == "shared") {
        return op == "constant" ? scalar_of(type, e[2]) : value(shared->at(e[2].get<size_t>()), lane);
    }
    if (op == "load" || op == "masked_load") {
        const bool is_off = op != "load" && integer(e.back(), lane) == 0;
        const auto coordinates = operands.subspan(1, operands.size() - (op == "load" ? 1 : 2));
        return is_off ? Scalar{type} : element_at(type, element(e[2], coordinates, lane));
    }
    if (op == "ramp" || op == "broadcast") {
        return op == "ramp" ? Scalar::from_int(type, integer(e[2]) + lane * integer(e[3])) : value(e[2]);
    }
    if (op == "reduce") {
        Scalar total = value(e[3], 0);
        for (int other = 1; other < lanes(e[3]); other++) {
            total = compute(op_spelt(e[2]), type, std::array{total, value(e[3], other)});
        }
        return total;
    }
    std::vector<Scalar> values;
    for (const Json& operand : operands) {
        values.push_back(value(operand, lane));
    }
    return compute(op_spelt(op), type, values);
}

} // namespace lw::described
